"""transformers' model in ONNX Runtime, fused by its BERT optimiser and then quantised."""

from collections.abc import Sequence
from pathlib import Path

import onnxruntime
import transformers
from seqeval.metrics.sequence_labeling import get_entities

from paddle_chner.data.batch import chunks
from paddle_chner.data.tags import tag_names
from tools.benchmark.harness import HUB_ENCODER, LABELS, Work, made_once

_INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def sorted_int8() -> Work:
    session = onnxruntime.InferenceSession(_quantised() / "int8.onnx")
    tokenizer, tags = transformers.AutoTokenizer.from_pretrained(HUB_ENCODER), tag_names(LABELS)

    def tag(texts: Sequence[str]) -> None:
        for batch in chunks(sorted(texts, key=len), lambda _: 1, 8):
            [scores] = session.run(None, dict(tokenizer(batch, padding=True, return_tensors="np")))
            for path in scores.argmax(axis=2).tolist():
                get_entities([tags[index] for index in path])

    return tag


@made_once
def _quantised(folder: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    from tools.benchmark.torch_peers import saved_model

    # Only the eager attention has the pattern that the optimiser fuses.
    model = transformers.BertForTokenClassification.from_pretrained(
        saved_model(), attn_implementation="eager"
    )
    torch.onnx.export(
        model,
        tuple(torch.ones(2, 8, dtype=torch.int64) for _ in _INPUTS),
        plain := str(folder / "plain.onnx"),
        input_names=_INPUTS,
        dynamic_axes={name: {0: "batch", 1: "length"} for name in _INPUTS},
        opset_version=17,
        dynamo=False,
    )
    fused = optimize_model(plain, "bert", num_heads=12, hidden_size=768)
    assert fused.get_fused_operator_statistics()["Attention"] == 12
    fused.save_model_to_file(plain)
    quantize_dynamic(
        *(plain, folder / "int8.onnx", ["MatMul", "Attention"]),
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": 1},  # float
    )
