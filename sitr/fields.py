"""Frozen values that check their fields when they are built, and say what is wrong."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


_Numeric = BeforeValidator(_not_a_flag)
GroupSize = Annotated[int, Field(ge=1), _Numeric]
Share = Annotated[float, Field(ge=0, le=1), _Numeric]
Risk = Annotated[float, Field(gt=0, le=1), _Numeric]
Positive = Annotated[float, Field(gt=0, lt=1e15), _Numeric]
Amount = Annotated[float, Field(gt=-1e15, lt=1e15), _Numeric]
ShiftDays = Annotated[int, Field(ge=1, le=3650), _Numeric]
LastDigits = Annotated[int, Field(ge=1, le=4), _Numeric]


def if_set(default: object) -> Any:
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
