"""What `sitr score` flags among planted faults and true claims."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from evals.summaries.cases import FAULTS, KEY, Planted, planted
from evals.summaries.tables import heading, row, share
from sitr.documents.loading import scrub_like
from sitr.documents.scoring.claims import Checker

_checker = cache(Checker)


def is_flagged(case: Planted) -> bool:
    """Contradicted or unsupported. In Arabic, unchecked with a fault that code found."""
    checker = _checker(case.document)
    claims = map(checker.check, checker.split(scrub_like(case.document, KEY, [case.text])))
    return any(each.fault or each.verdict in ("contradicted", "unsupported") for each in claims)


def flags(cases: str, show_misses: bool) -> Iterator[str]:
    flagged = defaultdict(list)
    for case in planted(cases):
        flag = is_flagged(case)
        for kind in (case.kind, *["all faults"] * (case.kind in FAULTS)):
            flagged[kind, case.document.language].append(flag)
        if show_misses and flag != (case.kind in FAULTS):
            yield f"MISS {case.kind}: {case.text}"
    yield from heading("Flagged", "English", "Arabic")
    for kind in (*FAULTS, "all faults", "true"):
        yield row(kind, share(flagged[kind, "en"]), share(flagged[kind, "ar"]))
