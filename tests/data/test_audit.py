import paddle_chner
from paddle_chner import Sentence


def test_every_finding(tmp_path, tiny_encoder):
    train = tmp_path / "train.txt"
    train.write_text("张 I-PER\n伟 I-PER\n\n好 O\n\n张 O\n伟 O\n\n好 O\n", "utf-8")
    dev = [
        Sentence("北京大学龘 ", [(0, 2, "LOC"), (0, 4, "ORG"), (4, 6, "PER")], 7),
        Sentence("好", (), 8),
    ]
    first, second = paddle_chner.inspect(train, {"dev": dev}, encoder=tiny_encoder).values()
    assert (first["sentences"], first["characters"], first["labels"]) == (4, 6, {"PER": 1})
    assert first["lengths"] == {"min": 1, "median": 1, "max": 2}
    assert first["sentence_classes"] == {"0": 3, "1+": 1}
    assert first["ill_formed_tags"] == {"count": 1, "lines": [1]}
    assert first["duplicates"] == {"count": 2, "lines": [6, 9]}
    assert first["conflicting_duplicates"] == {"count": 1, "lines": [6]}
    assert second["overlapping_entities"] == {"count": 1, "lines": [7]}
    assert second["entities_edged_with_space"] == {"count": 1, "lines": [7]}
    assert second["labels_missing_from_train"] == ["LOC", "ORG"]
    assert second["leakage"] == {str(train): {"count": 1, "lines": [8]}}
    assert second["unknown_characters"] == {"count": 1, "examples": ["龘"]}
