"""What keeps a new technique or kind from slipping through half made."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import sitr
from sitr.regulations.citations import citations_for, citations_for_kind
from sitr.saudi.identifiers import CHECKS
from sitr.techniques import TECHNIQUES, Column
from sitr.techniques.hierarchies.built_in import LADDERS
from sitr.techniques.keep import Keep
from sitr.vocabulary.kinds import KINDS, Kind
from tests.helpers import KEPT


@pytest.mark.parametrize("name", TECHNIQUES)
def test_every_technique_is_chosen_by_its_own_options_and_is_cited(name):
    about = TECHNIQUES[name].about()
    column = Column.of({"role": about.role, **about.chosen_by})
    assert column.technique == name and Column.of(column.model_dump()) == column
    assert citations_for(name)


def test_a_technique_without_a_transform_cannot_be_built():
    class Forgetful(Column):
        about = Keep.about

    with pytest.raises(TypeError, match="treat"):
        Forgetful(role=KEPT)


@pytest.mark.parametrize("kind", Kind)
def test_every_kind_names_only_what_exists(kind):
    facts = KINDS[kind]
    assert set(facts.hierarchy) <= LADDERS.keys()
    assert {shape.check for shape in facts.shapes} <= {None, *CHECKS}
    assert citations_for_kind(kind) or facts.provisions in ((), ("analytic",))


def test_no_two_classes_share_a_name():
    trees = (
        ast.parse(path.read_text("utf-8")) for path in Path(sitr.__file__).parent.rglob("*.py")
    )
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
