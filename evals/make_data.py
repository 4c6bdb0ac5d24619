"""Rewrite the tables in evals/data/. Run it as `python -m evals.make_data`."""

from pathlib import Path

from sitr.saudi.samples import SAMPLES, write_sample

DATA_FOLDER = Path(__file__).parent / "data"


def main() -> None:
    for name in SAMPLES:
        print(write_sample(name, DATA_FOLDER))


if __name__ == "__main__":
    main()
