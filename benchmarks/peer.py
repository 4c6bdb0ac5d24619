"""Runs in the peers' environment: anonymize with anjana, or measure with pycanon."""

import json
import sys

import pandas as pd


def read(path, **options):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig", **options)


def run_anjana(job):
    from anjana import anonymity

    data, quasi = read(job["input"]), list(job["hierarchies"])
    hierarchies = {
        name: dict(read(path, sep=";", header=None)) for name, path in job["hierarchies"].items()
    }
    k, suppression, sensitive = job["k"], 5, job["sensitive"]
    if "l" in job:
        out = anonymity.l_diversity(
            data, [], quasi, sensitive, k, job["l"], suppression, hierarchies
        )
    elif "t" in job:
        out = anonymity.t_closeness(
            data, [], quasi, sensitive, k, job["t"], suppression, hierarchies
        )
    else:
        out = anonymity.k_anonymity(data, [], quasi, k, suppression, hierarchies)
    out[list(data)].to_csv(job["output"], index=False)


def run_pycanon(job):
    from pycanon import anonymity

    data, quasi, sensitive = read(job["output"]), list(job["hierarchies"]), [job["sensitive"]]
    measures = {
        "k": int(anonymity.k_anonymity(data, quasi)),
        "l": int(anonymity.l_diversity(data, quasi, sensitive)),
        "t": float(anonymity.t_closeness(data, quasi, sensitive)),
    }
    print(json.dumps(measures))


if __name__ == "__main__":
    {"anjana": run_anjana, "pycanon": run_pycanon}[sys.argv[1]](json.loads(sys.argv[2]))
