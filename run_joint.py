"""Train ERNIE and ERNIE-Joint and print the paper's table. The same as `chner joint`."""

import sys

from paddle_chner.cli import main

if __name__ == "__main__":
    sys.exit(main(["joint", *sys.argv[1:]]))
