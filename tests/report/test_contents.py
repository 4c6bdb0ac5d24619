"""What the report says, and what it must not."""

import hashlib
import json
import random
import re

import pytest

from sitr.classification.classify import classify
from sitr.classification.resolve import resolve
from sitr.errors import InputError
from sitr.plan.plan import Plan
from sitr.regulations.provisions import all_provisions, provision
from sitr.report.reasons import reason_from_plan
from sitr.report.render import render_report
from sitr.report.typography import percent
from sitr.techniques import Column
from tests.helpers import DATE, DIRECT, KEPT, LINKAGE, QUASI, columns, planned
from tests.report.samples import (
    LANGUAGES,
    PEOPLE_ROLES,
    Html,
    approved,
    pdf_pages,
    people,
    reported,
)


def ordinary(folder, roles=PEOPLE_ROLES, approve=False, **settings):
    plan = planned(people(), roles, **settings)
    return reported(people(), plan, folder, approved(plan) if approve else None)


def test_the_pdf_holds_all_that_is_to_be_filed(tmp_path):
    fields = ordinary(tmp_path, approve=True, scope="Acme", purposes=["research"], abroad=True)
    first, *rest = pdf_pages(fields, "en")
    for expected in (
        "Recipient Acme",
        "Purpose Research",
        "Leaves the Kingdom Yes",
        "Noura, on 2 March 2026, 00:30 Riyadh time",
        f"in a group of at least {fields['measures']['k']}",
        "Before, 100% of people were unique",
        "could not be treated: 1.",
        "less than the usual protection",
        "still personal data",
    ):
        assert expected in first
    details = " ".join(rest)
    for expected in (
        *(fields["sha256"][part] for part in ("input", "output", "plan", "plan_as_run")),
        fields["key_fingerprint"],
        f"polars {fields['versions']['polars']}",
        f"Detail lost: {percent(fields['loss_by_column']['age'])}",
        "The user chose it.",
        "Often cited, not a basis (for what is generalized):",
        "name removed masked 1 March 2026, 11:55",
        *(warning["message"]["en"] for warning in fields["warnings"]),
        *(limit["en"] for limit in fields["limits"]),
    ):
        assert expected in details
    assert "not the plan that was approved" not in details


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_citation_has_its_true_subject_and_is_marked_as_a_paraphrase(awkward, language):
    text = Html(awkward, language).text
    cited = {c["id"] for part in (awkward, *awkward["columns"]) for c in part["citations"]}
    assert cited == {entry["id"] for entry in awkward["provisions"]} > {"PDPL Art. 29"}
    mark = {"en": "Paraphrase", "ar": "صياغة بالمعنى"}[language]
    for stored in map(provision, cited):
        assert stored.subject.say(language)[1:] in text
        assert f"{mark}: {stored.paraphrase.say(language)}" in text
        assert (f"{stored.id}†" in text) == (stored.status == "secondary source only")


def test_a_citation_typed_into_the_plan_is_not_shown_as_law(tmp_path):
    fields = ordinary(tmp_path, PEOPLE_ROLES | {"age": {"role": QUASI, "citations": ["Art. 777"]}})
    assert "777" not in re.sub(r"\w{12,}", "", Html(fields, "en").text)


def test_it_never_declares_compliance(awkward):
    stored = [text for p in all_provisions().values() for text in (*p.subject, *p.paraphrase)]
    texts = [json.dumps(awkward, ensure_ascii=False), *stored]
    texts += [Html(awkward, language).text for language in LANGUAGES]
    assert not re.search("(?i)compliant|ممتثل|متوافق مع", " ".join(texts))


def test_a_run_without_a_conversation_claims_no_approval_and_no_recipient(tmp_path):
    fields = ordinary(tmp_path)
    text = " ".join(Html(fields, "en").text.split())
    assert fields["approval"] is None and "Approval None recorded." in text
    assert "Recipient Not stated Purpose Not stated Leaves the Kingdom Not stated" in text
    assert "usual protection" not in text
    assert not any(
        re.search("[a-z]{2}", column["reason"]["ar"]) for column in fields["columns"][:4]
    )


def test_an_approval_of_another_plan_is_called_out(tmp_path):
    other = approved(planned(people(), PEOPLE_ROLES, k=2))
    fields = reported(people(), planned(people(), PEOPLE_ROLES), tmp_path, other)
    assert "not the plan that was approved" in Html(fields, "en").text


@pytest.mark.parametrize(
    ("changes", "k", "said"),
    [({"age": KEPT}, 5, "no k is claimed"), ({}, 1, "People are not hidden in groups: 100%")],
)
def test_it_claims_no_protection_that_was_not_measured(tmp_path, changes, k, said):
    fields = ordinary(tmp_path, PEOPLE_ROLES | changes, k=k)
    first = pdf_pages(fields, "en")[0]
    assert said in first and "meets the thresholds" not in first
    assert ("By the quasi-identifiers alone" in Html(fields, "en").text) == (k == 1)


def test_an_edited_role_does_not_keep_the_old_reason():
    proposed = classify(people()).plan.columns["name"]
    assert reason_from_plan(proposed).en == proposed.reason
    for change in ({"role": KEPT}, {"stand_in": True}, {"role": LINKAGE}):
        assert "suppressed" not in reason_from_plan(proposed.changed("name", **change)).en
    noted = reason_from_plan(
        Column.of({"role": KEPT, "kind": "name", "reason": "Staff, by {agreement}."})
    )
    assert all("Staff, by {agreement}." in text for text in noted)
    assert "does not name anyone" not in noted.en


@pytest.mark.parametrize("seed", range(3))
def test_no_cell_reaches_any_form_of_the_report(tmp_path, seed):
    draw = random.Random(seed)

    def planted(shape):
        return [
            "".join(
                draw.choice("bcdfgxz" if c == "a" else "123456789") if c in "a9" else c
                for c in shape
            )
            for _ in range(30)
        ]

    cells = {
        "customer": planted("Ca-999999"),
        "national_id": planted("1999999999"),
        "name": planted("Xaaaaaaa"),
        "email": planted("aaaaaaa@x.com"),
        "job": planted("Jaaaaaaa"),
        "day": [*planted("2021-09-19")[3:], *planted("aaaaaaaa")[:3]],
        "amount": planted("99999.99"),
        "notes": planted("Qaaaaaaa 0559999999"),
    }
    roles = {
        "customer": draw.choice([LINKAGE, DIRECT]),
        "national_id": draw.choice([LINKAGE, DIRECT, {"role": DIRECT, "show_last": 2}]),
        "name": draw.choice([DIRECT, {"role": DIRECT, "stand_in": True}]),
        "email": {"role": KEPT, "confirmed": True},
        "job": {"role": QUASI, "kind": "place"},
        "day": DATE,
        "amount": draw.choice([KEPT, QUASI]),
        "notes": DIRECT,
    }
    data = columns(**cells)
    plan = planned(data, roles, k=2, recoding=("local", "global")[seed % 2])
    name = (f"statement_{cells['national_id'][0]}_2024.csv", f"{cells['email'][0]}.csv")[seed % 2]
    fields = reported(data, plan, tmp_path, name=name)
    forms = [json.dumps(fields), *(Html(fields, language).source for language in LANGUAGES)]
    text = " ".join(forms + pdf_pages(fields, LANGUAGES[seed % 2]))
    released = re.findall(r"P[0-9a-f]{24}", (tmp_path / "out.csv").read_text(encoding="utf-8"))
    words = [word for column in cells.values() for cell in column for word in cell.split()]
    assert [word for word in (*words, *released, bytes(range(32)).hex()) if word in text] == []


@pytest.mark.parametrize(
    ("recoding", "output"), [("local", "o.csv"), ("global", "o.xlsx"), ("global", "o.parquet")]
)
def test_the_plan_in_the_report_repeats_the_release(tmp_path, recoding, output):
    plan = planned(people(), PEOPLE_ROLES, recoding=recoding, keep_order=False, scope="Acme")
    first = reported(people(), plan, tmp_path, output=output)
    for part, file in (("output", output), ("plan", "plan.json")):
        assert first["sha256"][part] == hashlib.sha256((tmp_path / file).read_bytes()).hexdigest()
    saved = resolve(Plan.from_dict(first["plan"]), people())
    again = reported(people(), saved, tmp_path, output=f"again_{output}")
    assert again["sha256"]["output"] == first["sha256"]["output"]
    assert saved.key_fingerprint == first["key_fingerprint"]


def test_a_hierarchy_file_is_named_by_its_hash(tmp_path):
    ladder = tmp_path / "ills.csv"
    ladder.write_text("asthma,chest\nflu,chest\n")
    roles = PEOPLE_ROLES | {"diagnosis": {"role": QUASI, "hierarchy": str(ladder)}}
    digest = hashlib.sha256(ladder.read_bytes()).hexdigest()
    assert digest in Html(ordinary(tmp_path, roles), "ar").text


def test_another_version_or_suffix_is_refused(awkward):
    with pytest.raises(InputError, match="version 99"):
        render_report(awkward | {"version": 99}, ".html", "en")
    with pytest.raises(InputError, match=r"\.json, \.html or \.pdf"):
        render_report(awkward, ".docx", "en")


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        (0, "0%"),
        (0.0001, "<0.1%"),
        (0.2, "20%"),
        (0.1364, "13.6%"),
        (0.9999, ">99.9%"),
        (1, "100%"),
    ],
)
def test_a_share_is_never_rounded_to_none_or_all(share, shown):
    assert percent(share) == shown
