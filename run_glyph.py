"""Train the glyph models and print the paper's table. The same as `chner glyph`."""

import sys

from paddle_chner.cli import main

if __name__ == "__main__":
    sys.exit(main(["glyph", *sys.argv[1:]]))
