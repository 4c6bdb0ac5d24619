import pytest
import torch

from sitr.errors import InputError
from sitr.models import fetch, hardware


@pytest.mark.parametrize(
    ("number_type", "free", "expected"),
    [
        ("float32", 16, fetch.DEFAULT_MODEL),
        ("float32", 8, fetch.SMALLER_MODEL),
        ("bfloat16", 8, fetch.DEFAULT_MODEL),
        ("bfloat16", 3, fetch.SMALLER_MODEL),
    ],
)
def test_short_memory_means_the_smaller_model_and_says_so(monkeypatch, number_type, free, expected):
    monkeypatch.setattr(fetch, "number_type", lambda: number_type)
    monkeypatch.setattr(fetch, "free_gibibytes", lambda: free)
    told = []
    assert fetch.default_model(told.append) == expected
    assert bool(told) == (expected == fetch.SMALLER_MODEL)


@pytest.mark.parametrize(("native", "expected"), [(True, "bfloat16"), (False, "float32")])
def test_bfloat16_only_where_the_cpu_has_it(monkeypatch, native, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert hardware.number_type() == expected


def test_a_folder_without_weights_is_refused(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match="not a model folder"):
        fetch.model_folder(str(tmp_path), print)
