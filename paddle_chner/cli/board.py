"""`chner board`: VisualDL, for this machine only."""

import argparse
import logging
from pathlib import Path

from paddle_chner.cli import arguments
from paddle_chner.errors import ChnerError
from paddle_chner.progress import log

_TABS = ["scalar", "hyper_parameters", "text", "image", "embeddings"]


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "board", run, "show runs' curves in VisualDL")
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs"), metavar="DIR")
    parser.add_argument("--port", type=int, default=8040, help="default: %(default)s")


def run(options: argparse.Namespace) -> None:
    if not any(options.folder.rglob("vdlrecords.*")):
        raise ChnerError(f"there are no runs under {options.folder}")
    if not 0 <= options.port < 2**16:
        raise ChnerError(f"--port {options.port}: a port lies between 0 and 65535")

    from visualdl.server.app import create_app
    from visualdl.server.args import ParseArgs
    from werkzeug.serving import make_server

    # Naming the tabs leaves out those that install packages or start servers.
    settings = ParseArgs(
        logdir=[str(options.folder)],
        host="127.0.0.1",
        telemetry=False,
        component_tabs=_TABS,
        cache_timeout=5,
    )
    app = create_app(settings)
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]  # against DNS rebinding
    for chatty in ("werkzeug", "vdl_logger"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    server = make_server(settings.host, options.port, app)
    print(f"http://{settings.host}:{server.port}/app/scalar", flush=True)
    log.info("VisualDL is serving %s. Press Ctrl-C to stop.", options.folder)
    server.serve_forever()
