"""One frozen encoder for all the voters that hold it."""

from dataclasses import replace

import numpy as np

from paddle_chner.data.batch import Batch
from paddle_chner.models.encoder import Encoder
from paddle_chner.models.state import named_tensors, to_arrays
from paddle_chner.models.tagger import Tagger


class SharedEncoder:
    """Voters take turns on each batch, so it need remember only the last."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._last: Batch | None = None

    def encoded(self, batch: Batch) -> Batch:
        last = self._last  # another thread may replace it
        if not (
            last
            and np.array_equal(last.ids, batch.ids)
            and np.array_equal(last.lengths, batch.lengths)
        ):
            last = self._last = replace(batch, frozen=self.encoder.frozen_output(batch))
        return replace(batch, frozen=last.frozen)


def share_encoder(tagger: Tagger, known: list[SharedEncoder]) -> SharedEncoder | None:
    """Swap the tagger's frozen encoder for its equal among the known, or else add it to them."""
    if not (tagger.encoder and tagger.encoder.settings.frozen):
        return None
    for shared in known:
        if _equal(shared.encoder, tagger.encoder):
            tagger.encoder = shared.encoder
            return shared
    known.append(SharedEncoder(tagger.encoder))
    return known[-1]


def _equal(a: Encoder, b: Encoder) -> bool:
    """By their weights, not their names: an encoder may have been tuned before it was frozen."""
    forms = [(e.architecture, e.width, e.start_id, e.end_id) for e in (a, b)]
    if forms[0] != forms[1]:
        return False
    ours, theirs = (to_arrays(named_tensors(encoder)) for encoder in (a, b))
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)
