"""For the last look: a person's own withheld name or key, in a cell that is released."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import polars as pl

from sitr.language import Text, listed
from sitr.plan.plan import Plan
from sitr.saudi.places import find_place
from sitr.scrubbing.cells.cell import MAY_BE_ENCODED, readings
from sitr.tables.cells import encoded, mended
from sitr.tables.identities import canonical_cells, identities
from sitr.techniques.scrub import hidden_columns
from sitr.text.words import fold
from sitr.vocabulary.kinds import CODE_KINDS, Kind

_SHORTEST_CODE = 6
_SHORTEST_TELLING_NUMBER = 8
_ARABIC_LETTER = "[ب-غف-ي]"
_SUSPECT = r"\p{L}.{4}|\d([ ,-]?\d){5}"
# Between the names of two columns that are read as one.
_PAIRED = "\0"
_OWN = Text("a person's own {source}", "قيمة {source} للشخص نفسه")

# The subject of each row ("" where blank), and the table.
Rows = tuple[pl.Series, pl.DataFrame]


class OwnValues:
    def __init__(self, original: Rows, plan: Plan) -> None:
        (self._who, self._table), self._plan = original, plan
        self._coded = hidden_columns(plan.columns, CODE_KINDS)
        self._named = hidden_columns(plan.columns, (Kind.NAME,))

    def found(self, released: Rows, distinct: dict[str, pl.Series]) -> dict[str, Text]:
        """What each column holds, in those of its cells that are among `distinct`."""
        who, table = released
        if not distinct or not (self._coded or self._named):
            return {}
        suspects = pl.concat(
            cells.to_frame("cell").with_columns(column=pl.lit(name))
            for name, cells in distinct.items()
        ).filter(pl.col("cell").str.contains(_SUSPECT))
        suspects = _with_readings(suspects)
        suspects = suspects.with_columns(spaced=_spaced(suspects["reading"]))

        def holders(cells: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
            for (name,), own in cells.group_by("column"):
                held = pl.DataFrame({"who": who, "cell": table[str(name)]})
                yield str(name), held.join(own, on="cell")

        numbered = holders(suspects.filter(pl.col("spaced").str.contains(r"(\d\D*){3}")))
        people = pl.concat([who.clear(), *(held["who"] for _, held in numbered)])
        own = self._candidates(suspects["spaced"], people)
        if own.is_empty():
            return {}
        value = pl.col("spaced").str.extract_many(own["value"].unique().implode(), overlapping=True)
        met = suspects.select("column", "cell", value=value).explode("value").drop_nulls()
        sources = {
            name: self._source(held.unique().join(own, on=["who", "value"]))
            for name, held in holders(met)
        }
        return {
            name: _OWN.fill(source=listed(source.split(_PAIRED), Text(" and ", " و")))
            for name, source in sources.items()
            if source
        }

    def _candidates(self, spaced: pl.Series, with_numbers: pl.Series) -> pl.DataFrame:
        """The withheld values that these cells could hold. Most tables rule out nearly all."""
        words = spaced.str.split(" ").explode().unique().implode()
        ends_in_one = pl.col("value").str.split(" ").list.get(-2).is_in(words)
        of_holders = self._who.is_in(with_numbers.unique().implode())
        has_arabic, frames = spaced.str.contains(r"\p{Arabic}").any(), []
        for source, cells in self._sources():
            is_code = source in self._coded
            wanted = of_holders | cells.str.contains("@", literal=True) if is_code else None
            own = pl.DataFrame({"who": self._who, "raw": cells})
            own = own if wanted is None else own.filter(wanted)
            if own.is_empty():
                continue
            is_phone = is_code and self._plan.columns[source].kind is Kind.PHONE
            raw = encoded(own["raw"]).values
            raw = raw if is_code or has_arabic else raw.filter(~raw.str.contains(_ARABIC_LETTER))
            values = (_phones if is_phone else _codes if is_code else _full_names)(raw)
            met = pl.DataFrame({"raw": raw, "value": values}).drop_nulls()
            if (met := met if is_phone else met.filter(ends_in_one)).height:
                frames.append(own.join(met, on="raw").unique().with_columns(source=pl.lit(source)))
        return pl.concat(frames) if frames else pl.DataFrame()

    def _source(self, matches: pl.DataFrame) -> str | None:
        matches = self._telling(matches)
        # An amount can equal a short key by chance, but not for person after person.
        short = pl.col("value").str.contains(rf"^ \d{{1,{_SHORTEST_TELLING_NUMBER - 1}}} $")
        if matches["who"].n_unique() < max(3, self._people // 10):
            matches = matches.filter(~short | pl.col("cell").str.contains(r"\p{L}"))
        return min(matches["source"], default=None)

    def _telling(self, matches: pl.DataFrame) -> pl.DataFrame:
        """Without what many people share, such as "not available", or a town that is a surname."""
        parts = [matches.clear()]
        for source, cells in self._sources() if matches.height else ():
            own = matches.filter(pl.col("source") == source)
            holders = pl.DataFrame({"who": self._who, "raw": cells}).join(own, on="raw", how="semi")
            rare = holders.filter(
                pl.col("who").n_unique().over("raw") <= max(3, self._people // 20)
            )
            places = [] if source in self._coded else list(filter(find_place, rare["raw"].unique()))
            parts.append(own.join(rare.filter(~pl.col("raw").is_in(places)), on="raw", how="semi"))
        return pl.concat(parts)

    def _sources(self) -> Iterator[tuple[str, pl.Series]]:
        yield from ((name, self._table[name]) for name in self._coded + self._named)
        for first, last in pairwise(self._named):
            yield first + _PAIRED + last, self._table[first] + " " + self._table[last]

    @cached_property
    def _people(self) -> int:
        return self._who.n_unique()


def _with_readings(cells: pl.DataFrame) -> pl.DataFrame:
    """A row for each cell as it stands, and more for what its JSON, escapes or Base64 say."""
    coded = cells.filter(pl.col("cell").str.contains(MAY_BE_ENCODED))
    said = pl.Series([list(readings(cell)) for cell in coded["cell"]], dtype=pl.List(pl.String))
    decoded = coded.with_columns(reading=said).explode("reading").drop_nulls()
    return pl.concat([cells.with_columns(reading=pl.col("cell")), decoded])


def _spaced(cells: pl.Series) -> pl.Series:
    """Folded words between single spaces, with the groups of a number joined."""
    simple = cells.str.to_lowercase()
    folded = mended(simple, cells.str.contains(r"[^ -~]"), cells, fold)
    folded = folded.str.replace(r"^\s*([+-]?[\d,]+)\.0\s*$", "$1")
    words = folded.str.extract_all(r"\p{L}+|\d([^\p{L}]*\d)?").list.join("\0")
    return " " + words.str.replace_all(r"[^\p{L}\d\x00]", "").str.replace_all("\0", " ") + " "


def _only(values: pl.Series, wanted: pl.Series) -> pl.Series:
    return pl.select(pl.when(wanted).then(values)).to_series()


def _codes(cells: pl.Series) -> pl.Series:
    text = _spaced(cells)
    long = text.str.count_matches(r"\S") >= _SHORTEST_CODE
    return _only(text, cells.str.contains("@") | (long & text.str.contains(r"(\d\D*){3}")))


def _phones(cells: pl.Series) -> pl.Series:
    """The last nine digits, whatever prefix goes before them."""
    digits = canonical_cells(cells).str.replace_all(r"\D", "")
    return _only(digits.str.tail(9) + " ", digits.str.len_chars() >= 9)


def _full_names(cells: pl.Series) -> pl.Series:
    """One word proves nothing."""
    text = _spaced(cells)
    # Arabic attaches "to" and "and" to the front of a name.
    text = text.str.strip_chars_start().zip_with(text.str.contains(r"[^ -~]"), text)
    return _only(text, (text.str.count_matches(r"\S{3,}") >= 2) & (identities(cells) != ""))
