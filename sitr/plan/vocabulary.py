"""The words of a plan."""

from enum import StrEnum


class Role(StrEnum):
    DIRECT = "direct_identifier"
    QUASI = "quasi_identifier"
    LINKAGE = "linkage_identifier"
    DATE = "date_column"
    KEPT = "sensitive_attribute"
    FREE_TEXT = "free_text"


class Technique(StrEnum):
    SUPPRESS = "SUPPRESS"
    GENERALIZE = "GENERALIZE"
    PSEUDONYMIZE = "PSEUDONYMIZE"
    DATE_SHIFT = "DATE_SHIFT"
    KEEP = "KEEP"
    SCRUB = "SCRUB"
    MASK = "MASK"
    STAND_IN = "STAND_IN"
    ROUND = "ROUND"
    COARSEN = "COARSEN"


class Purpose(StrEnum):
    """What a release is for. It may have several."""

    FRAUD_MODEL = "fraud_model"
    OPEN_BANKING = "open_banking"
    RESEARCH = "research"
    TEST_DATA = "test_data"
    VENDOR = "vendor"


class Kind(StrEnum):
    """What a column holds, whatever is done to it."""

    NATIONAL_ID = "national_id"
    IQAMA = "iqama"
    GOVERNMENT_ID = "government_id"
    NAME = "name"
    PHONE = "phone"
    EMAIL = "email"
    IBAN = "iban"
    ACCOUNT_NUMBER = "account_number"
    CARD = "card"
    CARD_SECRET = "card_secret"
    ADDRESS = "address"
    COORDINATES = "coordinates"
    ONLINE_ID = "online_id"
    PLATE = "plate"
    IDENTIFIER = "identifier"

    PERSON_KEY = "person_key"
    RECORD_KEY = "record_key"
    BUSINESS_NUMBER = "business_number"

    AGE = "age"
    YEAR = "year"
    SEX = "sex"
    PLACE = "place"
    POSTAL_CODE = "postal_code"
    NATIONALITY = "nationality"
    MARITAL_STATUS = "marital_status"
    EDUCATION = "education"
    OCCUPATION = "occupation"
    TRAIT = "trait"

    DATE = "date"
    BIRTH_DATE = "birth_date"

    AMOUNT = "amount"
    HEALTH = "health"
    CREDIT = "credit"
    SPECIAL = "special"
    NUMBER = "number"
    CATEGORY = "category"

    TEXT = "text"


TECHNIQUE_OF_ROLE = {
    Role.DIRECT: Technique.SUPPRESS,
    Role.QUASI: Technique.GENERALIZE,
    Role.LINKAGE: Technique.PSEUDONYMIZE,
    Role.DATE: Technique.DATE_SHIFT,
    Role.KEPT: Technique.KEEP,
    Role.FREE_TEXT: Technique.SCRUB,
}

# Kinds whose values are codes that stand for one person or record.
CODE_KINDS = (
    Kind.NATIONAL_ID,
    Kind.IQAMA,
    Kind.GOVERNMENT_ID,
    Kind.PHONE,
    Kind.EMAIL,
    Kind.IBAN,
    Kind.ACCOUNT_NUMBER,
    Kind.CARD,
    Kind.ONLINE_ID,
    Kind.PLATE,
    Kind.PERSON_KEY,
    Kind.RECORD_KEY,
    Kind.BUSINESS_NUMBER,
)
# Kinds for which "none" is an answer, and not a way to leave the cell blank.
ANSWERED_WITH_NONE = (
    Kind.EDUCATION,
    Kind.OCCUPATION,
    Kind.TRAIT,
    Kind.SPECIAL,
    Kind.HEALTH,
    Kind.CREDIT,
    Kind.CATEGORY,
)
