"""The plan: a frozen value that checks itself, so that an invalid one cannot reach the data."""

import hashlib
import json
from collections.abc import Mapping
from operator import not_
from types import MappingProxyType
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    computed_field,
    field_serializer,
    model_validator,
)

from sitr.errors import InputError
from sitr.plan.vocabulary import TECHNIQUE_OF_ROLE, Kind, Purpose, Role, Technique
from sitr.saudi.dates import DateOrder, TimeUnit
from sitr.tables.options import Hidden, ReadOptions, header_lines
from sitr.text.numbers import DecimalMark

FORMAT_VERSION = 1


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


def _header_rows(value: object) -> str:
    header_lines(str(value))
    return str(value)


HeaderRows = Annotated[str, BeforeValidator(_header_rows)]
_Numeric = BeforeValidator(_not_a_flag)
GroupSize = Annotated[int, Field(ge=1), _Numeric]
Share = Annotated[float, Field(ge=0, le=1), _Numeric]
Risk = Annotated[float, Field(gt=0, le=1), _Numeric]
Positive = Annotated[float, Field(gt=0, lt=1e15), _Numeric]
Amount = Annotated[float, Field(gt=-1e15, lt=1e15), _Numeric]
ShiftDays = Annotated[int, Field(ge=1, le=3650), _Numeric]
LastDigits = Annotated[int, Field(ge=1, le=4), _Numeric]
Recoding = Literal["local", "global"]

# Each option of a column, with the roles that it applies to.
OPTION_ROLES: dict[str, tuple[Role, ...]] = {
    "weight": (Role.QUASI, Role.DATE),
    "level": (Role.QUASI, Role.DATE, Role.KEPT),
    "round_to": (Role.KEPT,),
    "top_code": (Role.KEPT,),
    "time_unit": (Role.DATE,),
    "show_last": (Role.DIRECT,),
    "stand_in": (Role.DIRECT,),
    "confirmed": (Role.KEPT, Role.FREE_TEXT, Role.QUASI),
}


def _if_set(default: object) -> Any:
    """Written only when set: a plan's digest and the order of its rows are made from its fields."""
    return Field(default, exclude_if=lambda value: value == default)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def explained(error: ValidationError) -> str:
    """Each fault, with its field and the valid range or choices."""
    faults = []
    for fault in error.errors():
        message = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
        if fault["type"] == "extra_forbidden":
            message = "is not a known field; check its spelling"
        elif fault["type"] == "missing":
            message = "is required"
        faults.append(f"{'.'.join(map(str, fault['loc']))} {message}".strip())
    return "; ".join(dict.fromkeys(faults)) + "."


class Column(Frozen):
    role: Role
    kind: Kind | None = None
    confidence: Share | None = None
    reason: str | None = None
    citations: tuple[str, ...] = ()

    hierarchy: str | None = None
    exact: bool = False
    # How its keys are usually written, so that other spellings of one key count as that key.
    key_format: Annotated[str, Field(min_length=1, max_length=80)] | None = _if_set(None)
    # Columns that hold the rest of it, as first names do of a surname.
    joined_with: tuple[str, ...] = _if_set(())
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = _if_set(None)
    weight: Positive | None = None
    level: Annotated[int, Field(ge=0, strict=True)] | str | None = None
    round_to: Positive | None = None
    top_code: Amount | None = None
    time_unit: TimeUnit | None = None
    show_last: LastDigits | None = None
    stand_in: bool = False
    # The user has seen that the last look objects to the column, and releases it all the same.
    confirmed: bool = False

    @model_validator(mode="before")
    @classmethod
    def _technique_follows_role(cls, fields: Any) -> Any:
        if isinstance(fields, Mapping):
            return {name: value for name, value in fields.items() if name != "technique"}
        return fields

    @model_validator(mode="after")
    def _options_fit_role(self) -> Self:
        for option, roles in OPTION_ROLES.items():
            if self.has(option) and self.role not in roles:
                raise ValueError(f"has {option}, which needs the role {' or '.join(roles)}")
        if self.role is Role.DATE and self.kind is not None and not self.is_quasi:
            for option in ("weight", "level"):
                if self.has(option):
                    raise ValueError(f"has {option}, which needs the role {Role.QUASI}")
        if self.show_last and self.stand_in:
            raise ValueError("has both show_last and stand_in; choose one")
        if self.show_last and self.kind is Kind.CARD_SECRET:
            raise ValueError("holds a PIN, code or password, of which no part may be shown")
        if self.technique is Technique.ROUND and self.has("level"):
            raise ValueError("has both a level and round_to or top_code; choose one")
        return self

    def has(self, option: str) -> bool:
        value = getattr(self, option)
        return value is not None and value is not False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def technique(self) -> Technique:
        if self.show_last:
            return Technique.MASK
        if self.stand_in:
            return Technique.STAND_IN
        if self.has("round_to") or self.has("top_code"):
            return Technique.ROUND
        if self.role is Role.KEPT and self.has("level"):
            return Technique.COARSEN
        return TECHNIQUE_OF_ROLE[self.role]

    @property
    def is_quasi(self) -> bool:
        """Whether k covers it. A birth date that was only shifted would give back the age."""
        return self.role is Role.QUASI or (self.role is Role.DATE and self.kind is Kind.BIRTH_DATE)

    def changed(self, name: str, /, **fields: Any) -> "Column":
        """A checked copy. A new role sheds the options of the old one."""
        kept = self.model_dump()
        if fields.get("role", self.role) != self.role:
            kept = {field: value for field, value in kept.items() if field not in OPTION_ROLES}
        try:
            return Column.model_validate(kept | fields)
        except ValidationError as error:
            raise InputError(f"Column {name}: {explained(error)}") from None


class Thresholds(Frozen):
    k: GroupSize = 5
    l: GroupSize | None = None
    t: Share | None = None
    max_suppression: Share = 0.05
    max_risk: Risk | None = None


class File(Frozen):
    """One of several files that are released together."""

    # Its headers that go by another name in the plan.
    rename: dict[str, str] = Field({}, exclude_if=lambda rename: not rename)
    # If it lacks the subject, the key that it shares with a file that leads to the subject.
    through: str | None = Field(None, exclude_if=lambda key: key is None)


class Plan(Frozen):
    """What to do with each column of a table, and what the result must satisfy."""

    version: int = FORMAT_VERSION
    columns: Annotated[Mapping[str, Column], Field(min_length=1), AfterValidator(MappingProxyType)]
    subject: str | None = None
    files: dict[str, File] = Field({}, exclude_if=lambda files: not files)
    thresholds: Thresholds = Thresholds()
    protect: tuple[str, ...] = ()
    recoding: Recoding = "local"
    scope: str = ""
    purposes: tuple[Purpose, ...] = ()
    # Whether the file leaves the Kingdom; None until the user says.
    abroad: bool | None = None
    keep_order: bool = False
    max_shift_days: ShiftDays = 365
    shift_weeks: bool = False
    shift_back: bool = _if_set(False)
    ner: Annotated[str, Field(min_length=1)] | None = None
    sheet: str | None = None
    skip_bad_rows: bool = False
    # Left out while unused, so that a plan from before they existed keeps its digest.
    header_rows: HeaderRows | None = Field(None, exclude_if=not_)
    pad_short_rows: bool = Field(False, exclude_if=not_)
    hidden: Hidden | None = Field(None, exclude_if=not_)
    skip_columns: tuple[str, ...] = Field((), exclude_if=not_)
    measurements: tuple[str, ...] = Field((), exclude_if=not_)
    # Of the key that it was made under, so that running it under another can be warned of.
    key_fingerprint: str | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.version != FORMAT_VERSION:
            raise ValueError(
                f"version is {self.version}, but this Sitr reads version {FORMAT_VERSION}; "
                "upgrade Sitr"
            )
        named = [("subject", self.subject)] * (self.subject is not None)
        for file, link in self.files.items():
            keys = filter(None, (link.through, *link.rename.values()))
            named += [(f"files.{file}", name) for name in keys]
        for whole, column in self.columns.items():
            named += [(f"columns.{whole}.joined_with", part) for part in column.joined_with]
        for field, name in named + [("protect", name) for name in self.protect]:
            if name not in self.columns:
                raise ValueError(
                    f"{field} names {name!r}, which is not one of the columns: "
                    + ", ".join(self.columns)
                )
        for name in self.protect:
            if self.columns[name].role is not Role.KEPT:
                raise ValueError(f"protect names {name!r}, whose role is not {Role.KEPT}")
        if self.shift_weeks and self.max_shift_days < 7:
            raise ValueError("shift_weeks needs a max_shift_days of at least 7")
        return self

    @field_serializer("columns")
    def _columns_without_unused_options(self, columns: Mapping[str, Column]) -> dict[str, Any]:
        return {
            name: column.model_dump(mode="json", exclude_defaults=True)
            for name, column in columns.items()
        }

    @classmethod
    def from_dict(cls, fields: object) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"The plan is not valid: {explained(error)}") from None

    def to_dict(self) -> dict[str, Any]:
        """As JSON values. A subject that was left out stays left out, to be inferred."""
        return self.model_dump(mode="json", exclude=None if self.names_subject else {"subject"})

    def changed(self, **fields: Any) -> Self:
        return self.from_dict(self.to_dict() | fields)

    def with_columns(self, columns: Mapping[str, Column]) -> Self:
        merged = {**self.columns, **columns}
        protect = [name for name in self.protect if merged[name].role is Role.KEPT]
        return self.changed(columns=merged, protect=protect)

    def with_thresholds(self, **values: float | None) -> Self:
        return self.changed(thresholds=self.thresholds.model_dump() | values)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_dict, (self.to_dict(),)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self

    @property
    def names_subject(self) -> bool:
        return "subject" in self.model_fields_set

    @property
    def quasi_identifiers(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.is_quasi]

    @property
    def released(self) -> list[str]:
        return [n for n, c in self.columns.items() if c.technique is not Technique.SUPPRESS]

    def reading(self, given: ReadOptions) -> ReadOptions:
        """How to read a file for this plan. What the user has just `given` comes first."""
        dropped = set(self.columns) - {*self.released, self.subject}
        known = ReadOptions(
            planned=frozenset(self.columns),
            unused=frozenset(dropped if self.names_subject and not self.files else ()),
        )
        return known.given(self.to_dict()).given(given.answers)

    def with_role(self, role: Role) -> list[str]:
        return [name for name, column in self.columns.items() if column.role is role]

    def require_columns(self, present: list[str]) -> None:
        """Fail closed: nothing passes through undecided, and no decision goes unused."""
        faults = []
        if undecided := [name for name in present if name not in self.columns]:
            faults.append(
                f"The plan does not name these columns of the file: {', '.join(undecided)}. "
                "Give each a role."
            )
        if absent := [name for name in self.columns if name not in present]:
            faults.append(
                f"The plan names columns that the file lacks: {', '.join(absent)}. Correct or "
                f"remove them; the file's columns are: {', '.join(present)}."
            )
        if faults:
            raise InputError(" ".join(faults))


class ResolvedPlan(Plan):
    """A plan with nothing left to infer: the one that is shown, hashed, saved and run."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.names_subject or any(c.kind is None for c in self.columns.values()):
            raise ValueError("must state its subject and the kind of every column")
        return self

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_dict(), sort_keys=True).encode()).hexdigest()
