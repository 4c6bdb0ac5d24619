"""What a release is for. It may have several purposes."""

from enum import StrEnum


class Purpose(StrEnum):
    FRAUD_MODEL = "fraud_model"
    OPEN_BANKING = "open_banking"
    RESEARCH = "research"
    TEST_DATA = "test_data"
    VENDOR = "vendor"
