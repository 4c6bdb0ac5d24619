"""The order in which the people of one kind take the places that the search gave that kind."""

import polars as pl

from sitr.anonymization.engines import ROW
from sitr.anonymization.k_anonymity.traits import KIND, Proxies
from sitr.anonymization.shard import Shard
from sitr.tables.cells import fingerprints
from sitr.tables.identities import identities

TURN, JOINS_BY, IS_COUNTER = " turn", " joins by", " is counter"


def ranking(shard: Shard, proxies: Proxies, kinds: pl.Series | None = None) -> pl.DataFrame:
    """The KIND, first ROW and TURN of everyone, or of the people of some `kinds`.

    A turn is a hash of who they are, which no order or cut of the rows changes. JOINS_BY is one of
    the key that other releases know them by, and IS_COUNTER whether that is a short number.
    """
    people = pl.DataFrame(
        {KIND: shard.traits(proxies).kind_of_person, "first": shard.people.first_row}
    )
    if kinds is not None:
        people = people.filter(pl.col(KIND).is_in(kinds.implode()))
    first = people["first"]
    who = shard.who[first]
    if shard.plan.subject is None or (who == "").any():
        cells = shard.table[first].select(pl.concat_str(pl.all(), separator="\x1f"))
        who = cells.to_series().zip_with((who == "") | (shard.plan.subject is None), who)
    turn = pl.Series(TURN, fingerprints(who))
    people = people.select(KIND, shard.marks[ROW][first], turn)
    if (name := shard.plan.joins_by) is None:
        return people
    key = identities(shard.table[name][first]) if name != shard.plan.subject else shard.who[first]
    own = turn if name == shard.plan.subject else pl.Series(fingerprints(key))
    return people.with_columns(
        pl.when(key != "").then(own).alias(JOINS_BY),
        key.str.contains(r"^\d{0,7}$").alias(IS_COUNTER),
    )
