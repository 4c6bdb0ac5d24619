"""Which columns the user should check first."""

from sitr.plan.plan import Plan

# Below this, nothing positive was found of a column. Below the next, it is put to the user.
UNSETTLED = 0.75
_DOUBTFUL = 0.65


def doubtful_columns(plan: Plan) -> list[str]:
    """Least sure first."""
    confidence = {name: column.confidence or 1 for name, column in plan.columns.items()}
    return sorted(
        (name for name in confidence if confidence[name] < _DOUBTFUL), key=confidence.__getitem__
    )
