"""What the clauses of one message ask to change, with "it" resolved and conflicts settled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sitr.agent.state import UNDO, Focus, ToolCall
from sitr.agent.understanding.columns import is_column_word
from sitr.agent.understanding.cues import NEGATION, cues_of
from sitr.agent.understanding.intents import ON_COLUMNS, REFINING, Intent
from sitr.agent.understanding.judged import Judged
from sitr.agent.understanding.marking import MARK, Marked, Mention
from sitr.agent.understanding.numbers import NUMBER, number_in
from sitr.agent.understanding.settings import (
    FIELD_OF,
    Fields,
    setting_fields,
    setting_named,
    shift_days,
)
from sitr.agent.understanding.spelling import is_known
from sitr.agent.understanding.treatments import ROLE_OF, column_fields, kinds_implied
from sitr.agent.understanding.vocabulary import request_words
from sitr.classification.relations.date_order import unsettled_dates
from sitr.plan.plan import ResolvedPlan
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_EVERY_STEP = 10_000
# A word that the bank uses this often belongs to requests, and names no column.
_COMMON = 12
_BOTH = re.compile(r"\b(?:both|التعديلين|التغييرين|الاثنين|الثنتين|كليهما)\b")
_A_COLUMN = r"\b(?:column|field|\w{0,3}(?:عمود|حقل))\b"
_CORRECTING = re.compile(
    r"\b(?:no|actually|wait|sorry|mean|make|instead|thought|لا|قصدي|اقصد|عفوا|بل|خل\w*|اجعل\w*)\b"
)


@dataclass
class Gap:
    """What a request left unsaid."""

    intent: Intent
    text: str
    # The column is missing. Otherwise a value is.
    column: bool
    candidates: tuple[str, ...] = ()


@dataclass
class Requests:
    plan: ResolvedPlan
    marked: Marked
    focus: Focus
    columns: dict[str, Fields] = field(default_factory=dict)
    settings: Fields = field(default_factory=dict)
    steps_back: int = 0
    # Columns that are already as a clause asks.
    satisfied: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    # Two clauses want different things, or a column was only guessed.
    doubted: bool = False
    # The columns last spoken of in this message, and the last thing done to any.
    spoken_of: tuple[str, ...] = ()
    last_action: tuple[Intent, str] | None = None
    # Of clauses that may be only talk, and count if nothing else is asked.
    _faint_gaps: list[Gap] = field(default_factory=list)
    _setting: str | None = None
    _yielding: set[str] = field(default_factory=set)

    @property
    def any(self) -> bool:
        return bool(self.columns or self.settings or self.steps_back or self.satisfied)

    def hear(self, clause: Judged) -> None:
        """A clause that asks for nothing can still say what a later "it" means."""
        self._setting = setting_named(clause.text) or self._setting
        if groups := self.marked.lists(clause.text):
            # "The job title may contain names, so scrub it" is not about the names, which go.
            released = self.plan.released
            shown = [g for g in (*groups, self.spoken_of) if any(n in released for n in g)]
            self.spoken_of = (shown or groups)[0]

    def open_gap(self) -> Gap | None:
        """A gap that no other clause has filled."""
        for gap in self.gaps if self.any else [*self.gaps, *self._faint_gaps]:
            filled = bool(gap.candidates) and any(name in self.columns for name in gap.candidates)
            filled |= FIELD_OF.get(gap.intent) in self.settings
            # "A year is a long shift; ten days will do."
            filled |= gap.intent is Intent.SHIFT and "max_shift_days" in self.settings
            if not (filled or (gap.intent is Intent.SUBJECT and "subject" in self.settings)):
                return gap
        return None

    def add(self, clause: Judged, alone: bool) -> None:
        """`alone`: no other clause asks for a change, so "it" may reach back to the last turn."""
        if clause.settings:
            self.settings |= clause.settings
        elif clause.options:
            undecided = unsettled_dates(self.plan)
            self.hear(clause)
            self.columns |= dict.fromkeys(self.spoken_of or undecided, clause.options)
        elif clause.intent is Intent.UNDO and (names := self._changed_earlier(clause.text)):
            self._treat(Intent.UNDO, clause.text, names, weak=False)
        elif clause.intent in (Intent.UNDO, Intent.RESET):
            self._go_back(clause)
        elif clause.intent in ON_COLUMNS:
            self._on_columns(clause, alone)
        else:
            self._on_settings(clause)

    def calls(self) -> Iterator[ToolCall]:
        if self.steps_back:
            yield ToolCall(name=UNDO, arguments={"steps": self.steps_back})
        for fields in {repr(fields): fields for fields in self.columns.values()}.values():
            names = [name for name, own in self.columns.items() if own == fields]
            yield ToolCall(name="update_classification", arguments={"columns": names, **fields})
        if self.settings:
            yield ToolCall(name="update_thresholds", arguments=dict(self.settings))

    def _changed_earlier(self, text: str) -> tuple[str, ...]:
        """Columns that the last turn was not about, so that undoing it would miss them."""
        names = tuple(name for group in self.marked.lists(text) for name in group)
        return () if set(names) == set(self.focus["columns"]) and self.focus["action"] else names

    def _go_back(self, clause: Judged) -> None:
        count = re.search(r"(?:last|اخر) ([1-9])\b", _BOTH.sub("last 2", clause.text))
        if count is None and re.search(NUMBER, clause.text):
            self._on_settings(replace(clause, intent=Intent.SET_IT))
        elif clause.intent is Intent.RESET:
            self.steps_back = _EVERY_STEP
        elif self.columns or self.settings:
            # "Remove the city. No, scratch that."
            self.columns, self.settings, self.doubted = {}, {}, True
        else:
            self.steps_back = max(self.steps_back, int(count[1]) if count else 1)

    def _on_settings(self, clause: Judged) -> None:
        intent, text = clause.intent, clause.text
        numeric = [name for name, value in self.settings.items() if type(value) in (int, float)]
        spoken_of = self._setting or (numeric[-1] if numeric else self.focus["setting"])
        if (
            intent is Intent.SET_IT
            and not (numeric or self._setting)
            and self._continues_earlier_turn(clause)
        ):
            return
        tried = {
            name: v for name, v in self.focus["supposed"].items() if name == FIELD_OF.get(intent)
        }
        fields = setting_fields(intent, text, self.plan, spoken_of)
        if not (fields := fields or ({} if re.search(NUMBER, text) else tried)):
            self.gaps.append(Gap(intent, text, column=False))
        named = [name for mention in self.marked.mentions(text) for name in mention.columns]
        kept = [name for name in named if self._role(name) is Role.KEPT]
        if kept and FIELD_OF.get(intent) in ("l", "t") and fields:
            fields["protect"] = kept
        # "Set k to 9, 5 is too low": only a correction takes back what has just been asked.
        corrects = clause.by == "rules" or _CORRECTING.search(text) or clause.explicit
        self.settings = self.settings | fields if corrects else fields | self.settings

    def _continues_earlier_turn(self, clause: Judged) -> bool:
        """ "Use that" after a what-if, and "make it 50" after "round the amount to 100"."""
        number, action = re.search(NUMBER, clause.text), self.focus["action"]
        if number is None:
            self.settings |= self.focus["supposed"]
            return bool(self.focus["supposed"])
        if self.focus["setting"] or not action or Intent(action[0]) not in REFINING:
            return False
        self._treat(Intent(action[0]), number[0], tuple(self.focus["columns"]), weak=False)
        return True

    def _on_columns(self, clause: Judged, alone: bool) -> None:
        intent, text = clause.intent, clause.text
        if intent is Intent.SHIFT and re.search(NUMBER, text):
            self.settings |= shift_days(text)
            text = re.sub(NUMBER, "", text)
            if not re.search(MARK, text):
                return
        mentions = self.marked.mentions(text)
        if unclear := next((mention for mention in mentions if mention.ambiguous), None):
            fitting = tuple(
                n for n in unclear.columns if n in (*self.spoken_of, *self.focus["columns"])
            )
            if len(fitting) != 1:
                self.gaps.append(Gap(intent, text, True, unclear.columns))
                return
            mentions = [m._replace(columns=fitting) if m is unclear else m for m in mentions]
        names = tuple(dict.fromkeys(name for mention in mentions for name in mention.columns))
        names = self._narrowed(intent, text, names)
        if intent in ROLE_OF and len(names) > 1 and len(groups := self.marked.lists(text)) > 1:
            # "Remove the phone numbers in the notes" is about the last, and is better checked.
            names, self.doubted = groups[-1], self.doubted or intent is not Intent.SCRUB
        implicit = not names
        if not (names := names or self._unnamed(intent, text, alone)):
            if clause.explicit or len(self.marked.text.split()) <= len(text.split()) + 1:
                self.gaps += [Gap(intent, text, column=True)] * (alone or bool(_nouns(text)))
            else:
                self._faint_gaps.append(Gap(intent, text, column=True))
            return
        weak = (implicit and intent not in REFINING) or bool(NEGATION.search(text))
        self._treat(intent, text, names, weak)

    def _narrowed(self, intent: Intent, text: str, names: tuple[str, ...]) -> tuple[str, ...]:
        """Without the columns that only seem to be mentioned."""
        mentions, groups = self.marked.mentions(text), self.marked.lists(text)
        if intent is Intent.STAND_IN and len(groups) > 1:
            # "Fill the email column with dummy addresses."
            return groups[0]
        if not (self.spoken_of and mentions):
            return names
        if intent is Intent.SCRUB and not set(names) & set(self.plan.released):
            # "The notes are risky, so redact the names."
            return self.spoken_of
        treated = tuple(name for name in self.spoken_of if name in self.columns)
        kinds = {self.plan.columns[name].kind for name in (*treated, *names)} - {Kind.BIRTH_DATE}
        if treated and len(kinds) == 1 and not any(map(_is_exact, mentions)):
            # "Don't shift the admission date, I want the true dates."
            return treated
        return names

    def _unnamed(self, intent: Intent, text: str, alone: bool) -> tuple[str, ...]:
        kinds, columns = kinds_implied(intent, text), self.plan.columns
        fitting = [name for name in columns if not kinds or columns[name].kind in kinds]
        # "Loans to the nearest thousand" can be only one of the columns with that word.
        said = [word for word in re.findall(r"[^\W\d_]+", text) if not cues_of(word)]
        alike = [name for name in self.marked.finder.sharing_a_word(said) if name in fitting]
        if kinds and len(alike) == 1:
            return tuple(alike)
        if spoken_of := [name for name in self.spoken_of if name in fitting]:
            return tuple(spoken_of)
        rare = _nouns(text)
        if not rare and not self.spoken_of and not self.focus["columns"]:
            # "That epoch field is a duplicate, so remove it."
            rare = _nouns(self.marked.text)
        near = [name for name in self.marked.finder.sharing_a_word(rare) if name in fitting]
        if len(near) == 1:
            self.doubted |= not (kinds or re.search(_A_COLUMN, self.marked.text))
            return tuple(near)
        if rare and intent is not Intent.LEVEL:
            return ()
        if alone and (earlier := [name for name in self.focus["columns"] if name in fitting]):
            return tuple(earlier)
        released = tuple(name for name in fitting if name in self.plan.released)
        return released if kinds and (len(released) == 1 or intent is Intent.CUT_TIME) else ()

    def _treat(self, intent: Intent, text: str, names: tuple[str, ...], weak: bool) -> None:
        self.spoken_of, self.last_action = names, (intent, text)
        if intent is Intent.SUBJECT and len(names) > 1:
            self.gaps.append(Gap(intent, text, True, names))
        elif intent is Intent.SUBJECT:
            self.settings["subject"] = names[0]
        elif intent in (Intent.PROTECT, Intent.UNPROTECT):
            if not (weak and all(name in self.columns for name in names)):
                self.settings[intent.value] = list(names)
                self.settings |= _diversity(text, self.plan) if intent is Intent.PROTECT else {}
        else:
            for name in names:
                fields = column_fields(intent, text, self.plan.columns[name])
                if fields is None:
                    self.gaps.append(Gap(intent, text, False, (name,)))
                elif not fields:
                    self.satisfied.append(name)
                else:
                    self._settle(name, fields, weak or intent in (Intent.RESTORE, Intent.HIDE))

    def _settle(self, name: str, fields: Fields, weak: bool) -> None:
        """ "Don't delete it, hash it" and "keep it, in bands" each ask for one thing."""
        earlier, keep, remove = self.columns.get(name), {"role": Role.KEPT}, {"role": Role.DIRECT}
        if earlier and earlier != fields:
            both = [earlier, fields]
            if earlier.keys() | fields.keys() == {"round_to", "top_code"}:
                fields = earlier | fields
            elif keep in both and remove not in both:
                weights = any("weight" in each for each in both)
                fields = keep if weights else fields if earlier == keep else earlier
            elif weak and name not in self._yielding:
                return
            elif name not in self._yielding and "role" in fields and "role" in earlier:
                self.doubted = True
        self.columns[name] = fields
        self._yielding = self._yielding | {name} if weak else self._yielding - {name}

    def _role(self, name: str) -> Role:
        return Role(self.columns.get(name, {}).get("role", self.plan.columns[name].role))


def _diversity(text: str, plan: ResolvedPlan) -> Fields:
    if (number := re.search(NUMBER, text)) is None:
        return {}
    return {"t" if number_in(number) < 1 else "l": number_in(number)}


def _is_exact(mention: Mention) -> bool:
    return mention.whole and len(mention.columns) == 1


def _nouns(text: str) -> list[str]:
    return list(filter(_is_a_noun, re.findall(r"[^\W\d_]+", text)))


def _is_a_noun(word: str) -> bool:
    """ "Remove the blood type" is not about the column last spoken of."""
    if cues_of(word):
        return False
    return not is_known(word) or (is_column_word(word) and request_words()[word] < _COMMON)
