"""A message among the turns before it."""

import re
from dataclasses import dataclass
from functools import cached_property

from sitr.agent.state import Recent
from sitr.agent.understanding.mentions.numbers import NUMBER
from sitr.agent.understanding.mentions.said import Said
from sitr.agent.understanding.mentions.topics import LEVELS, SETTINGS
from sitr.agent.understanding.recent import last_words, lines_of
from sitr.text.words import fold
from sitr.vocabulary.kinds import Kind

_IT = re.compile(
    r"\b(?:it|that|this|them|those|these|both|one|back|same|columns?|\w{2,}(?:ه|ها|هم|هما)"
    r"|هذا|هذي|ذلك|كذا|العمود)\b"
)
_THEM = re.compile(r"\b(?:they|their|them|those|these|\w+هم|هذول|هولاء)\b")


@dataclass(frozen=True)
class Context:
    said: Said
    recent: Recent
    # The message as it may be stored, and as she wrote it.
    masked: str
    typed: str
    has_documents: bool = False

    @property
    def last_line(self) -> str:
        return next(iter(lines_of(self.recent)), "")

    @cached_property
    def earlier_columns(self) -> list[str]:
        """What "it" may mean."""
        return [self.said.names[word] for word in last_words(self.recent, list(self.said.names))]

    @property
    def tested_columns(self) -> list[str]:
        """Those of a condition that a new number may correct."""
        return (
            self.earlier_columns if re.search(r"\b(?:only|exclude|where) ", self.last_line) else []
        )

    @property
    def columns(self) -> list[str]:
        """Those that a change may be made to without asking."""
        said, earlier = self.said, self.earlier_columns
        if said.unclear:
            return said.columns + [name for name in said.unclear if name in earlier]
        refers_back = said.numbers or said.levels or _IT.search(said.plain)
        return said.columns or (earlier if refers_back else [])

    @property
    def settings(self) -> set[str]:
        return self.said.settings | set(last_words(self.recent, list(SETTINGS)))

    @property
    def numbers(self) -> list[str]:
        return self.said.numbers or [match[0] for match in re.finditer(NUMBER, self.last_line)]

    @property
    def levels(self) -> list[str]:
        return self.said.levels or [word for word in self.last_line.split() if word in LEVELS]

    @cached_property
    def values(self) -> dict[str, dict[str, str]]:
        """ "Their average age" is of the rows that the last question was about."""
        if " where " not in self.last_line or not (
            self.said.values or _THEM.search(self.said.plain)
        ):
            return self.said.values
        asked = self.last_line.partition(" where ")[2].replace("_", " ")
        return self.said.values_in(fold(asked)) | self.said.values

    def of_kind(self, *kinds: Kind) -> list[str]:
        return [name for name, column in self.said.plan.columns.items() if column.kind in kinds]
