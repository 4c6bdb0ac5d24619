"""A condition that a row must meet to be released."""

import hmac
import re
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from sitr.errors import FieldError, InputError
from sitr.fields import Frozen, Share, explained
from sitr.keys import Key
from sitr.language import Text
from sitr.text.numbers import as_number

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "in", "not in"]
Value = int | float | str
Sample = Annotated[Share, Field(gt=0)]

ORDERING = ("<", "<=", ">", ">=")
_LISTING = ("in", "not in")
_SEALED = re.compile(r"sealed:([0-9a-f]{16}):[0-9a-f]{24}")
_WITH_A_SIGN = re.compile(r"(.+?)(!=|<=|>=|==?|<(?!>)|(?<!<)>)(.*)")
_WITH_A_WORD = re.compile(r"(.+?) (not in|(?<!not )in)(?!.* in ) (.+)")
_NO_SHARE = Text(
    "Give the sample as a share of the people, above 0% and up to 100%, such as 10%.",
    "حدّد العينة بنسبة من الأشخاص تزيد على 0% ولا تتجاوز 100%، مثل 10%.",
)
_NO_VALUE = Text(
    "must be text, a number or a list of them", "يجب أن تكون القيمة نصًا أو رقمًا أو قائمة منهما"
)
_A_LIST = Text(
    "has a list of values, which needs the op in or not in",
    "قائمة القيم تتطلب المعامل in أو not in",
)
_EMPTY_LIST = Text("has an empty list of values", "قائمة القيم فارغة")
_NO_CONDITION = Text(
    'Write a condition as a column, an operator and a value, as in "age >= 18" or "city not in '
    'Hail, Najran". The operators are =, !=, <, <=, >, >=, in and not in.',
    "اكتب الشرط عمودًا ثم معاملًا ثم قيمة، مثل «age >= 18» أو «city not in Hail, Najran». "
    "والمعاملات هي: =، !=، <، <=، >، >=، in، not in.",
)


def _values(given: object) -> object:
    def value(each: object) -> object:
        if each is None or isinstance(each, bool):
            return {None: "", True: "true", False: "false"}[each]
        if not isinstance(each, Value):
            raise FieldError(_NO_VALUE)
        return each

    return tuple(map(value, given)) if isinstance(given, list | tuple) else value(given)


class Condition(Frozen):
    column: str
    op: Operator
    # "" stands for a blank cell.
    value: Annotated[Value | tuple[Value, ...], BeforeValidator(_values)]

    @model_validator(mode="after")
    def _fits_its_operator(self) -> Self:
        if isinstance(self.value, tuple) and self.op not in _LISTING:
            raise FieldError(_A_LIST)
        if not self.values:
            raise FieldError(_EMPTY_LIST)
        return self

    @property
    def values(self) -> tuple[Value, ...]:
        return self.value if isinstance(self.value, tuple) else (self.value,)

    @property
    def excludes(self) -> bool:
        return self.op in ("!=", "not in")


class Selection(Frozen):
    """The fields of a plan that say which rows are released."""

    rows: tuple[Condition, ...] = ()
    sample: Sample | None = None

    @classmethod
    def of(cls, rows: Sequence[object], sample: object) -> Self:
        """From a plan's values, or from words such as `age >= 18` and `10%`."""
        rows = [_written_condition(each) if isinstance(each, str) else each for each in rows]
        sample = written_share(sample) if isinstance(sample, str) else sample
        try:
            return cls.model_validate({"rows": rows, "sample": sample})
        except ValidationError as error:
            raise InputError(explained(error)) from None


def _written_condition(text: str) -> dict[str, object]:
    """The fields of `age >= 18` or `city in Riyadh, Jeddah`."""
    # A header such as "days in care" holds a word that is an operator too.
    found = _WITH_A_SIGN.fullmatch(text) or _WITH_A_WORD.fullmatch(text)
    if found is None:
        raise InputError(_NO_CONDITION)
    return typed_condition(found[1].strip(), found[2].replace("==", "="), found[3])


def typed_condition(column: str, op: str, text: str) -> dict[str, object]:
    """Commas part the values of a list."""
    is_list = op in _LISTING
    parts = re.split("[,،]", text.strip().strip("[]")) if is_list else [text]
    values = [part.strip().strip("\"'") for part in parts]
    return {"column": column, "op": op, "value": values if is_list else values[0]}


def written_share(text: str) -> float:
    """Of `0.1` or `10%`."""
    number = as_number(text)
    if number is None or not 0 < (share := number / (100 if re.search("[%٪]", text) else 1)) <= 1:
        raise InputError(_NO_SHARE)
    return round(share, 12)


class Seal:
    """What stands in a plan for an identifier: it matches the same cells, under the same key."""

    def __init__(self, key: Key) -> None:
        self.fingerprint, self._secret = key.fingerprint, key.derived("condition", "")

    def __call__(self, identity: str) -> str:
        digest = hmac.digest(self._secret, identity.encode(), "sha256")
        return f"sealed:{self.fingerprint}:{digest[:12].hex()}"


def sealed_under(value: Value) -> str | None:
    """The fingerprint of the key, if the value is sealed."""
    found = _SEALED.fullmatch(str(value))
    return found and found[1]
