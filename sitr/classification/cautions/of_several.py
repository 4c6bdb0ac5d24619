"""What had to be decided to read several files and link them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitr.anonymization.plan import Plan
from sitr.anonymization.several import Joined
from sitr.anonymization.several.members import Member
from sitr.classification.cautions.caution import Caution
from sitr.classification.cautions.of_file import file_cautions
from sitr.language import Text

_IN_FILE = Text("{file}: {text}", "{file}: {text}")
_OWNERLESS = Text(
    "In {count:,} row(s) of {file}, {key} leads to no {subject}. They count as rows with a "
    "blank subject, and may be dropped.",
    "في {count:,} من صفوف {file} قيمة {key} لا تؤدي إلى أي {subject}، فتُعدّ صفوفًا بلا صاحب "
    "وقد تُحذف.",
)


def reading_cautions(members: Sequence[Member]) -> Iterator[Caution]:
    for member in members:
        for caution in file_cautions(member.source.remarks):
            text = _IN_FILE.fill(file=member.name, text=caution.text)
            yield replace(caution, text=text, fix=None)


def linking_cautions(joined: Joined, plan: Plan) -> Iterator[Caution]:
    for file, count in joined.ownerless.items():
        if count:
            key = str(plan.files[file].through)
            text = _OWNERLESS.fill(count=count, file=file, key=key, subject=plan.subject)
            yield Caution("ownerless_rows", text, (key,))
