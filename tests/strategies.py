"""Awkward texts and entities for property tests."""

from hypothesis import strategies as st

from paddle_chner.data.sentence import Sentence, Span

AWKWARD = '张三北京。！《》 \u3000AＡbO10-#/{["\\😀𠮷é\u2028\x85'
LABELS = ["PER", "Person-Name", "地名", "PER.NAM", "two words"]


@st.composite
def sentences(draw, alphabet=AWKWARD, overlapping=False):
    text = draw(st.text(alphabet, min_size=1, max_size=20))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=8)))
    pairs = [(a, b) for i, a in enumerate(cuts) for b in cuts[i + 1 : i + 2 + overlapping]]
    spans = [Span(a, b, draw(st.sampled_from(LABELS))) for a, b in pairs if draw(st.booleans())]
    return Sentence(text, tuple(sorted(spans)))
