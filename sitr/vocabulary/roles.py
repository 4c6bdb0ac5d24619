"""The part that a column plays in a release."""

from enum import StrEnum

from sitr.language import Text


class Role(StrEnum):
    DIRECT = "direct_identifier"
    QUASI = "quasi_identifier"
    LINKAGE = "linkage_identifier"
    DATE = "date_column"
    KEPT = "sensitive_attribute"
    FREE_TEXT = "free_text"


ROLE_NAMES = {
    Role.DIRECT: Text("direct identifier", "معرّف مباشر"),
    Role.QUASI: Text("quasi-identifier", "شبه معرّف"),
    Role.LINKAGE: Text("linkage identifier", "معرّف ربط"),
    Role.DATE: Text("date", "تاريخ"),
    Role.KEPT: Text("sensitive attribute", "سمة حساسة"),
    Role.FREE_TEXT: Text("free text", "نص حر"),
}
