"""Everyone's labels: by the search alone, or in keeping with the scope's earlier releases."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sitr.anonymization.engines import Shards
from sitr.anonymization.k_anonymity.choices import Choices
from sitr.anonymization.k_anonymity.cost import Cost, cost_of
from sitr.anonymization.k_anonymity.count import Counted, numbered
from sitr.anonymization.k_anonymity.frequencies import Frequencies
from sitr.anonymization.k_anonymity.remedies import unmet
from sitr.anonymization.search import search
from sitr.anonymization.series.memory import Remembered
from sitr.anonymization.series.roll import Roll
from sitr.anonymization.series.sequel import Sequel
from sitr.anonymization.series.standing import Standing
from sitr.anonymization.shard import Shard, Treatment
from sitr.errors import ThresholdError
from sitr.language import Text

_AFTER_SELECTING = Text(
    "{error} Only the rows that the conditions and the sample keep count, so widen those first.",
    "{error} ولا تُحسب إلا الصفوف التي تُبقيها الشروط والعينة، فوسّعهما أولًا.",
)


class Grouping(NamedTuple):
    counted: Counted | None = None
    choices: Choices | None = None
    cost: Cost = Cost()
    # None where the release has no pseudonym to be joined by.
    standing: Standing | None = None


def grouped(
    frequencies: Frequencies,
    shards: Shards[Shard],
    treatment: Treatment,
    effort: float,
    earlier: Sequence[Remembered],
) -> Grouping:
    plan = treatment.plan
    counted, sequel, related = numbered(frequencies, plan), None, []
    if plan.joins_by:
        sequel = Sequel(plan, Roll.of(shards, frequencies, treatment.key), frequencies, counted)
        related = sequel.related(earlier)

    # Of a later release this only shows that the thresholds can be met, and chooses global levels.
    is_rough = related and plan.recoding == "local"
    alone = search(
        counted.problem(plan.thresholds), plan.recoding, effort=0 if is_rough else effort
    )
    if alone is None:
        error = unmet(counted, plan)
        raise ThresholdError(_AFTER_SELECTING.fill(error=error.text)) if plan.selects else error
    sequel = sequel and sequel.at_levels_of(alone)
    if not (sequel and related):
        choices = Choices.of(counted, alone, shards, frequencies)
        first = sequel.first(choices) if sequel else None
        return Grouping(counted, choices, cost_of(counted, alone), first)

    barred = counted.rows_barred
    counted, recoding, standing = sequel.repeated(related) or sequel.regrouped(related, effort)
    if alone.levels:
        optimal = alone.optimal and standing.is_first
        recoding = replace(recoding, levels=(0,) * len(alone.levels), optimal=optimal)
    choices = Choices.of(counted, recoding, shards, frequencies, sequel.roll.first_rows)
    cost = replace(cost_of(counted, recoding), rows_barred=barred)
    return Grouping(counted, choices, cost, standing)
