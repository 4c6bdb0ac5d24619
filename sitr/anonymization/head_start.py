"""Pseudonyms need only the key, so the other cores make them while the plan is being resolved."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

import polars as pl

from sitr.anonymization.engines import Stage, Table, concatenated
from sitr.anonymization.engines.opening import READING
from sitr.cores import start_workers
from sitr.keys import Key, ScopedKey
from sitr.plan.plan import Plan
from sitr.techniques.pseudonymize import TOKENS_WORTH_SHARING, Pseudonymize, pseudonyms

_READ = Stage(READING.text, READING.end, READING.end)


def with_head_start(table: Table, plan: Plan, key: Key) -> Table:
    recipes = _recipes(table, plan, key)
    if not (table.held and table.rows >= TOKENS_WORTH_SHARING and recipes):
        return table
    start_workers()
    (rows,) = table.batches.total(lambda batch: [batch], concatenated, _READ)
    scoped, thread = ScopedKey(key, plan.scope), ThreadPoolExecutor(1)
    begun = {
        recipe: thread.submit(
            copy_context().run, pseudonyms, rows[name], scoped, plan.columns[name].exact
        )
        for name, recipe in recipes.items()
    }
    thread.shutdown(wait=False)
    return replace(table, begun=begun)


def begun_for(table: Table, plan: Plan, key: Key) -> dict[str, Future[pl.Series]]:
    """By column, and only what this very plan and key would make."""
    recipes = _recipes(table, plan, key).items()
    return {name: table.begun[recipe] for name, recipe in recipes if recipe in table.begun}


def _recipes(table: Table, plan: Plan, key: Key) -> dict[str, object]:
    return {
        name: (name, column.exact, plan.scope, key.fingerprint)
        for name, column in plan.columns.items()
        if isinstance(column, Pseudonymize) and name in table.columns
        if column.key_format is None and not column.joined_with
    }
