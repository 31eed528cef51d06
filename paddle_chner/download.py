"""Fetching a file over the network, atomically, and giving up soon when there is no network."""

import multiprocessing
import sys
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import TypeVar

import pooch
import requests

from paddle_chner.progress import log

PATIENCE_SECONDS = 8
T = TypeVar("T")


def promptly(request: Callable[[], T]) -> T:
    """Make a small request under one deadline.

    A socket's timeout would start again for each of a host's addresses, and does not cover DNS.
    """
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(request).get(PATIENCE_SECONDS)
        except multiprocessing.TimeoutError:
            raise TimeoutError(f"no answer in {PATIENCE_SECONDS} s") from None


def download(url: str, path: Path, sha256: str | None = None) -> None:
    """Raises OSError if the address cannot be read, and ValueError if the checksum differs."""
    promptly(lambda: requests.head(url, timeout=PATIENCE_SECONDS))
    log.info("Downloading %s", url)
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=60, chunk_size=2**16)
    pooch.retrieve(url, sha256, fname=path.name, path=path.parent, downloader=downloader)


def failure_reason(error: BaseException) -> str:
    """The innermost cause: the outer ones repeat it inside a paragraph about connection pools."""
    while cause := error.__cause__ or (not error.__suppress_context__ and error.__context__):
        error = cause
    return str(error).strip().partition("\n")[0]
