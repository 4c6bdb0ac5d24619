"""What had to be decided to read several files and link them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitr.anonymization.several import Joined
from sitr.anonymization.several.members import Member
from sitr.assessment.of_file import file_warnings
from sitr.assessment.warning import ReleaseWarning
from sitr.language import Text
from sitr.plan.plan import Plan

_IN_FILE = Text("{file}: {text}", "{file}: {text}")
_OWNERLESS = Text(
    "In {count:,} row(s) of {file}, {key} leads to no {subject}. They count as rows with a "
    "blank subject, and may be dropped.",
    "في {count:,} من صفوف {file} قيمة {key} لا تؤدي إلى أي {subject}، فتُعدّ صفوفًا بلا صاحب "
    "وقد تُحذف.",
)


def reading_warnings(members: Sequence[Member]) -> Iterator[ReleaseWarning]:
    for member in members:
        for warning in file_warnings(member.source.remarks):
            text = _IN_FILE.fill(file=member.name, text=warning.text)
            yield replace(warning, text=text, fix=None)


def joined_warnings(joined: Joined, plan: Plan) -> Iterator[ReleaseWarning]:
    yield from reading_warnings(joined.members)
    for file, count in joined.ownerless.items():
        if count:
            key = str(plan.files[file].through)
            text = _OWNERLESS.fill(count=count, file=file, key=key, subject=plan.subject)
            yield ReleaseWarning("ownerless_rows", text, (key,))
