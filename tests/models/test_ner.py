import json

import huggingface_hub
import pytest
import spacy

from sitr.errors import InputError
from sitr.models.ner import DEFAULT_NER, estimated_seconds, load_ner
from sitr.scrubbing.found import Span


def saved_pipeline(folder, label="PERSON"):
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": "Quillon Vex"}, {"label": label, "pattern": "خالد"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(folder)
    return str(folder)


def spelt(text, found):
    return [(text[start:end], kind) for start, end, kind in found]


@pytest.fixture(scope="module")
def bert():
    try:
        return load_ner(DEFAULT_NER, print)
    except InputError as error:
        pytest.skip(str(error))


def test_a_transformer_finds_whole_words_and_skips_arabic(bert):
    texts = ["اتصل خالد then Khalid Alharbi flew to Jeddah for Siemens", "", "اتصل خالد"]
    mixed, empty, arabic = bert(texts)
    expected = [("Khalid Alharbi", "NAME"), ("Jeddah", "PLACE"), ("Siemens", "ORGANIZATION")]
    assert (spelt(texts[0], mixed), empty, arabic) == (expected, [], [])


@pytest.mark.parametrize("filler", ["stable. " * 2_000, "1,2;" * 200], ids=["windows", "tokens"])
def test_a_transformer_reads_to_the_end(bert, filler):
    text = filler + " He was seen by Khalid Alharbi today."
    assert ("Khalid Alharbi", "NAME") in spelt(text, bert([text])[0])


def test_a_spacy_pipeline_finds_a_name_across_any_window_edge(tmp_path):
    ner = load_ner(saved_pipeline(tmp_path), print)
    starts = range(820, 1_020, 2)
    found = ner(["a " * (start // 2) + "Quillon Vex خالد" + " b" * 600 for start in starts])
    assert found == [[Span(start, start + 11, "NAME")] for start in starts]
    assert ner(["a " * 600 + "Quillon Vex" + " b" * 600]) == [[Span(1_200, 1_211, "NAME")]]


def test_a_pipeline_without_the_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match="labels no people"):
        load_ner(saved_pipeline(tmp_path, label="DRUG"), print)


@pytest.mark.parametrize("name", ["xx_not_installed", "json", "./no/such/folder", ""])
def test_a_missing_model_names_the_cure(name):
    with pytest.raises(InputError, match=r"neither an installed spaCy pipeline.*leave it out"):
        load_ner(name, print)


def test_pickled_weights_are_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(InputError, match="safetensors"):
        load_ner(str(tmp_path), print)


def test_a_damaged_pipeline_is_explained(tmp_path):
    (tmp_path / "config.cfg").write_text("damaged")
    with pytest.raises(InputError, match="could not be loaded"):
        load_ner(str(tmp_path), print)


def test_a_download_is_announced_and_its_failure_explained(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    told = []
    with pytest.raises(InputError, match="could not be downloaded"):
        load_ner("someone/some-model", told.append)
    assert told[0].startswith("Downloading someone/some-model")


def test_the_estimate_grows_with_the_text():
    assert 0 == estimated_seconds(0) < estimated_seconds(1_000) < estimated_seconds(2_000)
