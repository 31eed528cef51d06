"""Write ERNIE-1.0's architecture with random weights. It takes the real one's time, and no more.

python -m tools.random_ernie runs/random-ernie
"""

import sys
from pathlib import Path

from paddle_chner import runtime
from paddle_chner.data.vocabulary import END, START, UNKNOWN
from paddle_chner.encoders.catalogue import ErnieModel, look_up
from paddle_chner.storage import write_text

_FIRST_CHINESE = 0x4E00


def write_random_ernie(folder: Path, **changes: int) -> None:
    runtime.seed(1)
    config = ErnieModel.config_class(**look_up("ernie-1.0").config | changes)
    ErnieModel(config).save_pretrained(str(folder))
    tokens = ["[PAD]", START, END, UNKNOWN]
    tokens += map(chr, range(_FIRST_CHINESE, _FIRST_CHINESE + config.vocab_size - len(tokens)))
    write_text(folder / "vocab.txt", "\n".join(tokens))


if __name__ == "__main__":
    write_random_ernie(Path(sys.argv[1]))
