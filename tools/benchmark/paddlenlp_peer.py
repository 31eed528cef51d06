"""PaddleNLP's stock model, with the settings that make Paddle's MKL four times faster."""

import os
from collections.abc import Sequence

import cpuinfo
import joblib

from paddle_chner.data.sentence import Sentence
from tools.benchmark.harness import Work
from tools.benchmark.padded import Padded


def fine_tuning(_: str, sentences: Sequence[Sentence]) -> Work:
    os.environ["OMP_NUM_THREADS"] = str(joblib.cpu_count(only_physical_cores=True))
    if cpuinfo.get_cpu_info().get("vendor_id_raw") == "AuthenticAMD":
        os.environ["MKL_DEBUG_CPU_TYPE"] = "5"
    import paddle
    from paddlenlp.transformers import BertConfig, BertForTokenClassification

    padded = Padded(sentences)
    # Random weights take the same time, and PaddleNLP converts this checkpoint wrongly.
    config = BertConfig(vocab_size=len(padded.vocabulary.tokens), num_labels=padded.tag_count)
    model = BertForTokenClassification(config)
    clip = paddle.nn.ClipGradByGlobalNorm(1)
    optimizer = paddle.optimizer.AdamW(5e-5, parameters=model.parameters(), grad_clip=clip)

    def train(batches: Sequence[Sequence[int]]) -> None:
        for batch in batches:
            ids, tags = map(paddle.to_tensor, padded(batch))
            paddle.nn.functional.cross_entropy(model(ids), tags).backward()
            optimizer.step()
            optimizer.clear_grad()

    return train
