"""Presidio's default recognizers, for evals.scrubbing to run in an environment of their own.

Reads a JSON list of texts on stdin. Writes what was found in each, and the time it took.
"""

import json
import sys
import time

import spacy
import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

MODEL = "en_core_web_sm"
KINDS = {
    "PERSON": "NAME",
    "LOCATION": "PLACE",
    "ORGANIZATION": "ORGANIZATION",
    "PHONE_NUMBER": "PHONE",
    "EMAIL_ADDRESS": "EMAIL",
    "IBAN_CODE": "IBAN",
    "CREDIT_CARD": "CARD",
    "IP_ADDRESS": "IP",
    "URL": "URL",
    "DATE_TIME": "DATE",
}
# Nationality, religion and politics, which the notes do not mark.
IGNORED = "NRP"


def main() -> None:
    # Left alone, Presidio would download a missing model, and tldextract its list of suffixes.
    if not spacy.util.is_package(MODEL):
        sys.exit(f"Install {MODEL} beside presidio-analyzer.")
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    models = [{"lang_code": "en", "model_name": MODEL}]
    provider = NlpEngineProvider(nlp_configuration={"nlp_engine_name": "spacy", "models": models})
    analyzer = AnalyzerEngine(nlp_engine=provider.create_engine())
    analyzer.analyze("Loads the recognizers: John, john@example.com", language="en")

    texts = json.load(sys.stdin)
    started = time.process_time()
    results = [analyzer.analyze(text, language="en") for text in texts]
    seconds = time.process_time() - started
    # Its other kinds are all numbers that some country issues.
    found = [
        [(r.start, r.end, KINDS.get(r.entity_type, "ID")) for r in rs if r.entity_type != IGNORED]
        for rs in results
    ]
    json.dump({"found": found, "seconds": seconds}, sys.stdout)


if __name__ == "__main__":
    main()
