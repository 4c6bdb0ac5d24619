import hashlib
import os
import shutil
import socket
import subprocess
import sys
from threading import Event

import pytest
from typer.testing import CliRunner

from sitr.errors import InputError
from sitr.models import embeddings, fetch, ner, nli
from sitr.models.start import start_model
from sitr.ui.cli.models import app

# Stops any look-up or connection before it is made, and prints those that were tried.
WITHOUT_NETWORK = """
import sys
tried = []
def refuse(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        tried.append(event)
        raise OSError("no network")
sys.addaudithook(refuse)
from sitr.models.start import start_model
model = start_model(sys.argv[1], print)
model.invoke("Hello", max_tokens=2)
from langchain_core.tracers.langchain import wait_for_all_tracers
wait_for_all_tracers()
layers = model._backend()._model.modules()
print({layer.weight.quant_type for layer in layers if hasattr(layer, "quant_state")}, tried)
"""


def test_a_cached_model_runs_in_four_bits_and_tries_no_connection(tiny_model, tmp_path):
    cached = tmp_path / "models--acme--chat"
    shutil.copytree(tiny_model, cached / "snapshots" / "0")
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("0")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{ours.getsockname()[1]}"
        settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path), "SITR_PRECISION": "nf4"}
        settings |= {"LANGSMITH_ENDPOINT": address, "LANGCHAIN_TRACING_V2": "true"}
        output = subprocess.check_output(
            [sys.executable, "-c", WITHOUT_NETWORK, "acme/chat"],
            env=os.environ | settings,
            stderr=subprocess.STDOUT,
            text=True,
        )
    assert output == "{'nf4'} []\n"


@pytest.fixture
def downloads(monkeypatch, tiny_model):
    """In place of the hub and its cache. Lists the names that were fetched."""
    names = []
    monkeypatch.setattr(fetch, "_cached", lambda *_: None)
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download", lambda name, **_: names.append(name) or tiny_model
    )
    return names


def test_a_prepared_folder_serves_every_model_wherever_it_is_moved(
    downloads, tmp_path, monkeypatch
):
    result = CliRunner().invoke(app, [str(tmp_path / "made"), "--model", "acme/chat", "--ner"])
    assert {"acme/chat", ner.DEFAULT_NER} < set(downloads)
    assert all(f"Downloading {name}" in result.stderr for name in downloads)
    downloads.clear()
    moved = (tmp_path / "made").rename(tmp_path / "moved")
    monkeypatch.setenv("SITR_MODELS", str(moved))
    found = [
        fetch.gguf_file(fetch.default_model(print)).parent,
        embeddings.embeddings_folder(print),
    ]
    assert {folder.parent for folder in [*found, nli.nli_folder(print)]} == {moved}
    assert start_model(None, print).invoke("Hello", max_tokens=2).text
    with pytest.raises(InputError, match="nothing is downloaded"):
        fetch.model_folder("acme/other", print)
    assert downloads == []
    sums = [line.split("  ") for line in (moved / "SHA256SUMS").read_text().splitlines()]
    assert {moved / name for _, name in sums} == set(moved.glob("*/*"))
    assert all(hashlib.sha256((moved / name).read_bytes()).hexdigest() == s for s, name in sums)


def test_a_folder_of_weights_from_an_earlier_sitr_still_serves(tiny_model, tmp_path, monkeypatch):
    shutil.copytree(tiny_model, tmp_path / "acme--chat")
    (tmp_path / "models.json").write_text('{"version": 1, "chat": "acme/chat"}')
    monkeypatch.setenv("SITR_MODELS", str(tmp_path))
    assert start_model(None, print).invoke("Hello", max_tokens=2).text


def test_the_defaults_weights_arrive_in_the_background(tiny_model, tmp_path, monkeypatch):
    folder, arrive, told, troubles = tmp_path / "snapshot", Event(), [], [OSError()]
    shutil.copytree(tiny_model, folder, ignore=shutil.ignore_patterns("*.safetensors"))

    def download(name, file, **_):
        if troubles:
            arrive.wait()
            raise troubles.pop()
        shutil.copyfile(tiny_model / file, folder / file)

    monkeypatch.setattr(fetch, "_cached", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: folder)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    model = start_model(fetch.DEFAULT_MODEL, told.append)
    assert not (model.ready or model.capable)
    arrive.set()
    with pytest.raises(InputError, match="could not be downloaded"):
        model._loading.result(60)
    assert "--model none" in told[-1]
    assert model.invoke("Hello", max_tokens=2).text


@pytest.mark.parametrize(
    ("index", "message"), [("", "did not prepare"), ('{"version": 3, "chat": "none"}', "newer")]
)
def test_a_folder_that_sitr_cannot_read_is_refused(tmp_path, monkeypatch, index, message):
    (tmp_path / "models.json").write_text(index)
    monkeypatch.setenv("SITR_MODELS", str(tmp_path))
    with pytest.raises(InputError, match=message):
        fetch.model_folder(None, print)
