"""Open `chner board` in headless Chromium and photograph the epoch times.

python -m tools.dashboard runs/weibo docs/epoch-times.png
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# In one call, since the page redraws the tooltip between calls.
_TABLE_CELLS = (
    "return [...document.querySelectorAll('tr')].map(r => [...r.cells].map(c => c.innerText))"
)
_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1280,760"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--lang=en-US",
]


def epoch_times_on_screen(runs: Path, picture: Path) -> tuple[list[dict[str, str]], list[str]]:
    """The rows of the chart's tooltip, and every address that the page asked for."""
    command = [sys.executable, "-m", "paddle_chner", "board", str(runs), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with _chromium() as browser:
                assert server.stdout
                browser.get(server.stdout.readline().strip())
                rows = _read_chart(browser, len(list(runs.rglob("vdlrecords.*"))))
                browser.save_screenshot(picture)
                requests = "return performance.getEntriesByType('resource').map(e => e.name)"
                return rows, browser.execute_script(requests)
        finally:
            server.terminate()


def _chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in _FLAGS + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def _read_chart(browser: webdriver.Chrome, runs: int) -> list[dict[str, str]]:
    wait = WebDriverWait(browser, 60, ignored_exceptions=[StaleElementReferenceException])
    search = wait.until(lambda b: b.find_element(By.CSS_SELECTOR, "input[placeholder*='tags']"))
    search.send_keys("time/epoch_seconds")

    def tooltip(browser: webdriver.Chrome) -> list[dict[str, str]]:
        searched = "Search Result" in browser.find_element(By.TAG_NAME, "body").text
        charts = browser.find_elements(By.TAG_NAME, "canvas")
        if not searched or len(charts) != 1:
            return []
        pointer = webdriver.ActionChains(browser).move_to_element(charts[0])
        pointer.move_by_offset(5, 0).pause(1).perform()
        names, *rows = browser.execute_script(_TABLE_CELLS) or [[]]
        return [dict(zip(names, row, strict=True)) for row in rows] if len(rows) == runs else []

    return wait.until(tooltip)


if __name__ == "__main__":
    print(epoch_times_on_screen(Path(sys.argv[1]), Path(sys.argv[2]))[0])
