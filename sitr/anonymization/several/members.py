"""The files of a release, and which column of the plan each of their headers is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from sitr.anonymization.engines import Table
from sitr.anonymization.engines.opening import Opened
from sitr.errors import InputError
from sitr.language import Text, listed
from sitr.plan.plan import File, Plan

_SAME_NAME = Text(
    "Two of the files are called {name}. Give each its own name.",
    "لملفين الاسم نفسه: {name}. اجعل لكل منهما اسمًا خاصًا به.",
)
_NOT_GIVEN = Text(
    "The plan's `files` names {name}, but the files given are {files}. Give that file too, or "
    "correct the plan.",
    "يذكر الحقل `files` في الخطة {name}، لكن الملفات المقدَّمة هي: {files}. قدّم هذا الملف أيضًا، "
    "أو صحّح الخطة.",
)
_SAME_COLUMN = Text(
    "Both {first} and {header} of {source} would be the plan's {name}. Correct "
    "files.{file}.rename.",
    "العمودان {first} و{header} في {source} يقابلان كلاهما {name} في الخطة. صحّح "
    "files.{file}.rename.",
)


@dataclass(frozen=True, eq=False)
class Member:
    # The file's name without its ending.
    name: str
    source: Opened
    # Each column of the plan that it holds, with its header there, in the file's order.
    headers: Mapping[str, str]

    @property
    def table(self) -> Table:
        """Under the plan's names."""
        names = {header: name for name, header in self.headers.items()}
        return self.source.table.mapped(lambda rows: rows.rename(names), list(self.headers))


def member_name(file: str) -> str:
    return PurePath(file).stem.strip()


def in_turn(files: Sequence[Path]) -> list[Path]:
    """By name, so that the order in which they are given changes nothing."""
    names = Counter(member_name(file.name).casefold() for file in files)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(_SAME_NAME.fill(name=repeated[0]))
    return sorted(files, key=lambda file: member_name(file.name))


def members_of(sources: Sequence[Opened], plan: Plan) -> list[Member]:
    members = [_member(source, plan) for source in sources]
    names = [member.name for member in members]
    if absent := [name for name in plan.files if name not in names]:
        raise InputError(_NOT_GIVEN.fill(name=absent[0], files=listed(names)))
    return members


def _member(source: Opened, plan: Plan) -> Member:
    file, headers = member_name(source.name), dict[str, str]()
    rename = plan.files.get(file, File()).rename
    for header in source.table.columns:
        qualified = f"{file}.{header}"
        name = rename.get(header, qualified if qualified in plan.columns else header)
        if name in headers:
            raise InputError(
                _SAME_COLUMN.fill(
                    first=headers[name], header=header, source=source.name, name=name, file=file
                )
            )
        headers[name] = header
    return Member(file, source, headers)
