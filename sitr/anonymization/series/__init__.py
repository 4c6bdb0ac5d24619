"""k across the releases of one scope, whose pseudonyms let them be put together.

`history.py` reads what the earlier ones told, `cohorts.py` finds the finest labels that tell no
more, and `regrouping.py` searches upward from those. docs/series.md has the argument.
"""
