"""The made-up files of the scale benchmark. The same arguments give the same bytes."""

import hashlib
import json
import random
import re
from datetime import date, timedelta
from itertools import cycle, islice

import numpy as np
import polars as pl

from evals.scrubbing import read_notes
from sitr.saudi.fake import saudi_faker

_PIECE_ROWS = 1_000_000
_YEAR_SECONDS = 366 * 86_400
_START_OF_2024 = 1_704_067_200
MERCHANTS = [
    *("Groceries", "Restaurants and cafes", "Fuel stations", "Pharmacies", "Electronics"),
    *("Government fees", "Clothing", "Travel and hotels", "Telecommunications", "Education"),
]
CHANNELS = ["Point of sale", "Online", "ATM", "Mobile app"]
TRANSACTION_ROLES = {
    "transaction_id": "linkage_identifier",
    "customer_id": "linkage_identifier",
    "national_id": "direct_identifier",
    "full_name": "direct_identifier",
    "birth_date": "date_column",
    "gender": "quasi_identifier",
    "city": "quasi_identifier",
    "transaction_time": "date_column",
    "amount": "sensitive_attribute",
    "merchant_category": "sensitive_attribute",
    "channel": "sensitive_attribute",
}


def customers(count):
    fake = saudi_faker(0)
    draw = fake.random
    return pl.DataFrame(
        {
            "customer_id": f"CUST-{1_000_000 + number}",
            "national_id": fake.national_id(),
            "full_name": fake.saudi_name(draw.choice(("ar", "en"))),
            "birth_date": str(date(1950, 1, 1) + timedelta(draw.randrange(55 * 365))),
            "gender": draw.choice("MF"),
            "city": fake.saudi_city("en"),
        }
        for number in range(count)
    )


def write_transactions(path, rows, people):
    """Customers come in no order, and nearly every time and amount is different."""
    draw = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, _PIECE_ROWS):
            count = min(_PIECE_ROWS, rows - start)
            seconds = pl.Series(_START_OF_2024 + draw.integers(_YEAR_SECONDS, size=count))
            piece = people[draw.integers(people.height, size=count)].with_columns(
                transaction_id="TXN-" + pl.Series(np.arange(count) + start + 10**8).cast(str),
                transaction_time=pl.from_epoch(seconds).dt.to_string("%F %T"),
                amount=pl.Series(draw.lognormal(5, 1.2, count)),
                merchant_category=pl.Series(MERCHANTS)[draw.integers(len(MERCHANTS), size=count)],
                channel=pl.Series(CHANNELS)[draw.integers(len(CHANNELS), size=count)],
            )
            piece.select(*TRANSACTION_ROLES).write_csv(
                file, include_header=not start, float_precision=2
            )


def write_parts(source, folder, rows):
    """A CSV file as a folder of parts of so many rows."""
    folder.mkdir()
    with source.open("rb") as file:
        header = file.readline()
        for number, lines in enumerate(iter(lambda: list(islice(file, rows)), [])):
            (folder / f"part-{number:05}.csv").write_bytes(b"".join([header, *lines]))


def digest_of_rows(folder):
    """How many rows the CSV parts hold, and their hash, however they are parted."""
    rows, digest = 0, hashlib.sha256()
    for part in sorted(folder.iterdir()):
        content = part.read_bytes().partition(b"\n")[2]
        rows += content.count(b"\n")
        digest.update(content)
    return rows, digest.hexdigest()


def notes(count):
    """The scrubber's development notes, in both languages, with other digits each time.

    No two are alike, since Sitr would scrub a repeated note only once.
    """
    draw, fake = random.Random(0), saudi_faker(0)
    texts = cycle(note.text for note in read_notes("development"))

    def varied(text, number):
        tail = re.sub(r"(?<=[0-9]{4})[0-9]", lambda _: str(draw.randrange(10)), text)
        return f"{tail} ({number})"

    return pl.DataFrame(
        {"customer_id": f"CUST-{10**6 + n}", "name": fake.saudi_name("en"), "note": varied(text, n)}
        for n, text in zip(range(count), texts, strict=False)
    )


def write_adult(path, original, rows):
    """Adult resampled, each cell then redrawn from its column with probability 0.15."""
    draw = np.random.default_rng(0)
    drawn = draw.integers(original.height, size=rows)
    pl.DataFrame(
        cells[np.where(draw.random(rows) < 0.15, draw.integers(len(cells), size=rows), drawn)]
        for cells in original
    ).write_csv(path)


def write_plan(path, columns, **fields):
    """Roles alone, so that the time of inferring the rest is measured too."""
    columns = {name: {"role": c} if isinstance(c, str) else c for name, c in columns.items()}
    path.write_text(json.dumps({"columns": columns, "keep_order": True} | fields))
    return path
