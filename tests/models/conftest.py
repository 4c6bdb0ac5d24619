import shutil

import pytest


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    for name in "MODELS PRECISION MODEL_TIMEOUT ALLOW_MODEL_HOST SERVER_MODEL SERVER_KEY".split():
        monkeypatch.delenv(f"SITR_{name}", raising=False)


@pytest.fixture(autouse=True)
def model_cache(monkeypatch, tmp_path_factory):
    """A conversion serves every test, and a saved opening only its own."""
    folder = tmp_path_factory.getbasetemp() / "model-cache"
    monkeypatch.setattr("sitr.models.cache.user_cache_path", lambda *_: folder)
    for saved in folder.glob("*.opening"):
        saved.unlink()
    return folder


@pytest.fixture(scope="session")
def tiny_model(real_model, tmp_path_factory):
    """Random weights behind a real tokenizer: quick, and it prefers no answer for good reasons."""
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    folder = tmp_path_factory.mktemp("tiny")
    config = LlamaConfig(
        vocab_size=49152,
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.3,
        tie_word_embeddings=True,
        max_position_embeddings=2048,
    )
    torch.manual_seed(0)
    LlamaForCausalLM(config).bfloat16().save_pretrained(folder)
    for file in real_model.glob("tokenizer*"):
        shutil.copyfile(file, folder / file.name)
    return folder
