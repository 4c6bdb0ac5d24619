"""Reports to read: an ordinary one, and one with every awkward header."""

import io
import json
from html.parser import HTMLParser

from pypdf import PdfReader

from sitr.destination import Destination
from sitr.language import Text
from sitr.release import release
from sitr.report.approval import Approval, Weakening
from sitr.report.render import render_report
from sitr.source import Source
from tests.helpers import DATE, DIRECT, KEPT, KEY, LINKAGE, QUASI, columns, planned

LANGUAGES = ("en", "ar")
MARKUP = (
    "<img src=x>",
    "=1+1",
    "**x**",
    "{nb}",
    "{number}",
    "</svg><b>",
    "a&amp;b",
    "(x\\",
    "[a](b)",
)
LONG = "very_long_" * 150


def reported(data, plan, folder, approval=None, name="people.csv", output="out.csv"):
    """The report's fields, as they come back from its file."""
    destination = Destination(folder / output, folder / "report.json", folder / "plan.json")
    release([Source(data, name=name, sha256="ab" * 32).opened], plan, KEY, destination, approval)
    return json.loads(destination.report.read_text(encoding="utf-8"))


def people(count=40):
    return columns(
        customer=[f"C{7000 + n}" for n in range(count)],
        name=["Ahmed Alharbi", "Sara Alqahtani"] * (count // 2),
        age=[20 + n for n in range(count)],
        visit=["last spring", *(f"{2020 + n % 5}-03-{13 + n % 15}" for n in range(count - 1))],
        diagnosis=["asthma", "flu"] * (count // 2),
    )


PEOPLE_ROLES = {
    "customer": LINKAGE,
    "name": DIRECT,
    "age": QUASI,
    "visit": DATE,
    "diagnosis": {"role": KEPT, "kind": "health"},
}


def approved(plan, approver="Noura", column="name"):
    weakened = Weakening(
        column, Text("removed", "يُحذف"), Text("masked", "يُحجب جزئيًا"), "2026-03-01T08:55:00+00:00"
    )
    reasons = {column: Text("The user chose it.", "اختاره المستخدم.")}
    return Approval(approver, "2026-03-01T21:30:00+00:00", plan.digest, "ar", reasons, (weakened,))


def awkward(folder):
    """Everything that the first page can show, each at its longest."""
    names = (*MARKUP, LONG, "年齢 😀", "\u202eevil\nline", "العمر", "المدينة (City) 2024")
    data = people().hstack(columns(**{name: ["a", "b"] * 20 for name in names}))
    roles = PEOPLE_ROLES | dict.fromkeys(names, QUASI)
    for number, role in enumerate(
        [DIRECT, LINKAGE, "free_text", {"role": KEPT, "kind": "name"}] * 4
    ):
        name = f"عمود طويل الاسم جدًا WIDE COLUMN {number}"
        data, roles[name] = data.hstack(columns(**{name: ["x", "y"] * 20})), role
    plan = planned(
        data,
        roles,
        scope="<script>alert(1)</script> " + "W" * 300,
        purposes=["fraud_model", "open_banking", "research", "test_data", "vendor"],
        abroad=True,
        protect=["diagnosis"],
        recoding="global",
    )
    approval = approved(plan, "<i>" + "M" * 200, MARKUP[0])
    return reported(data, plan, folder, approval, "W" * 200 + ".csv", "M" * 200 + ".csv")


def pdf_pages(fields, language):
    reader = PdfReader(io.BytesIO(render_report(fields, ".pdf", language)))
    return [" ".join(page.extract_text().split()) for page in reader.pages]


class Html(HTMLParser):
    def __init__(self, fields, language):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.source = render_report(fields, ".html", language).decode()
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)
        self.text += " " * (tag != "bdi")

    def handle_data(self, data):
        self.text += data
