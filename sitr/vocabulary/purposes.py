"""Whom a release is for, and what for. It may have several purposes."""

from enum import StrEnum
from typing import Literal

Audience = Literal["contracted", "public"]


class Purpose(StrEnum):
    FRAUD_MODEL = "fraud_model"
    OPEN_BANKING = "open_banking"
    RESEARCH = "research"
    TEST_DATA = "test_data"
    VENDOR = "vendor"
