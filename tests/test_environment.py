"""What a record says of the machine behind it."""

import pytest

from paddle_chner import environment


@pytest.mark.parametrize(
    ("facts", "name"),
    [
        ({"brand_raw": "AMD EPYC", "family": 23, "model": 1}, "AMD EPYC, family 23, model 1"),
        ({"brand_raw": "Apple M2"}, "Apple M2"),
    ],
)
def test_a_processor_is_named_with_its_generation_if_it_has_one(facts, name, monkeypatch):
    monkeypatch.setattr(environment.cpuinfo, "get_cpu_info", lambda: facts)
    monkeypatch.setattr(environment, "_processor", environment._processor.__wrapped__)
    assert environment.describe()["hardware"]["processor"] == name
