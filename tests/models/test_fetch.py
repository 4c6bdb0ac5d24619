import pytest
import torch

from sitr.errors import InputError
from sitr.models import fetch, hardware


@pytest.fixture
def machine(monkeypatch):
    def make(free=16, gpu=None, extra=True, bfloat16=True):
        monkeypatch.delenv("SITR_PRECISION", raising=False)
        monkeypatch.setattr(hardware, "free_gibibytes", lambda: free)
        monkeypatch.setattr(hardware, "has_gpu", lambda: gpu is not None)
        monkeypatch.setattr(hardware, "free_gpu_gibibytes", lambda: gpu)
        monkeypatch.setattr(hardware, "has_gpu_extra", lambda: extra)
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": bfloat16})

    return make


@pytest.mark.parametrize(
    ("hardware_found", "model", "precision", "remark"),
    [
        ({}, fetch.DEFAULT_MODEL, "bfloat16", ""),
        ({"free": 8, "bfloat16": False}, fetch.DEFAULT_MODEL, "float32", ""),
        ({"free": 3}, fetch.NO_MODEL, "bfloat16", "no model"),
        ({"gpu": 22}, "Qwen/Qwen2.5-7B-Instruct", "nf4", ""),
        ({"gpu": 4}, fetch.DEFAULT_MODEL, "nf4", "free on the GPU"),
        ({"gpu": 22, "extra": False}, fetch.DEFAULT_MODEL, "bfloat16", "[gpu]"),
    ],
)
def test_the_default_suits_the_machine_and_a_lesser_one_is_explained(
    machine, hardware_found, model, precision, remark
):
    machine(**hardware_found)
    told = []
    assert (fetch.default_model(told.append), hardware.precision()) == (model, precision)
    assert [remark in text for text in told] == ([True] if remark else [])


def test_the_user_may_set_the_precision(machine, monkeypatch):
    machine(gpu=22)
    monkeypatch.setenv("SITR_PRECISION", "float32")
    assert (fetch.default_model(print), hardware.precision()) == (fetch.DEFAULT_MODEL, "float32")
    monkeypatch.setenv("SITR_PRECISION", "int3")
    with pytest.raises(InputError, match="bfloat16, float32, nf4"):
        hardware.precision()


def test_a_folder_without_weights_is_refused(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InputError, match="not a model folder"):
        fetch.model_folder(str(tmp_path), print)
