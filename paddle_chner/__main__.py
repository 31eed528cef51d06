import sys

from paddle_chner.cli import main

sys.exit(main())
