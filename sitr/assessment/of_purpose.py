"""What the purpose of a release suggests changing."""

from collections.abc import Iterator

from sitr.assessment.warning import Fix, ReleaseWarning, give_role
from sitr.language import Text, joined, listed
from sitr.plan.plan import Plan
from sitr.regulations.purposes import SENSITIVE
from sitr.techniques.suppress import Suppress
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.purposes import Purpose
from sitr.vocabulary.roles import Role

_WITH_STAND_INS = (
    *(Kind.NATIONAL_ID, Kind.IQAMA, Kind.NAME, Kind.PHONE),
    *(Kind.EMAIL, Kind.IBAN, Kind.CARD, Kind.ADDRESS),
)
_SENSITIVE_FOR = {
    Purpose.FRAUD_MODEL: Text(
        "Legitimate interest does not cover Sensitive Data (IR Art. 16), so a fraud model needs "
        "another basis for {names}.",
        "لا تشمل المصلحة المشروعة البيانات الحساسة (IR Art. 16)، فيحتاج نموذج الاحتيال إلى مسوغ "
        "آخر لاستخدام {names}.",
    ),
    Purpose.TEST_DATA: Text(
        "A test system rarely needs real Sensitive Data, and this file keeps {names}.",
        "قلّما تحتاج بيئة الاختبار إلى بيانات حساسة حقيقية، وهذا الملف يُبقي {names}.",
    ),
}
_SENSITIVE_ABROAD = Text(
    "Several routes for a transfer abroad are closed to Sensitive Data (TR Art. 4), and this file "
    "keeps {names}.",
    "عدد من مسارات النقل إلى الخارج لا يشمل البيانات الحساسة (TR Art. 4)، وهذا الملف يُبقي {names}.",
)
_NEEDS_VALUES = Text(
    "A test system may need values in {names}, which the plan removes.",
    "قد تحتاج بيئة الاختبار إلى قيم في {names}، والخطة تحذفها.",
)
_USE_STAND_INS = Text("use stand-ins for {names}", "استخدم قيمًا وهمية في {names}")


def purpose_warnings(plan: Plan) -> Iterator[ReleaseWarning]:
    """Changes that the purpose suggests. They are offered, never made unasked."""
    sensitive = tuple(name for name in plan.released if plan.columns[name].kind in SENSITIVE)
    warnings = [_SENSITIVE_FOR[purpose] for purpose in plan.purposes if purpose in _SENSITIVE_FOR]
    warnings += [_SENSITIVE_ABROAD] * bool(plan.abroad)
    if sensitive and warnings:
        text = joined(warnings, " ").fill(names=listed(sensitive))
        yield ReleaseWarning(
            "sensitive_for_purpose", text, sensitive, give_role(Role.DIRECT, *sensitive)
        )
    removed = tuple(
        name
        for name, column in plan.columns.items()
        if isinstance(column, Suppress) and column.kind in _WITH_STAND_INS
    )
    if removed and Purpose.TEST_DATA in plan.purposes:
        names = listed(removed)
        change = {"columns": {name: {"stand_in": True} for name in removed}}
        fix = Fix(_USE_STAND_INS.fill(names=names), change)
        yield ReleaseWarning("stand_ins_for_testing", _NEEDS_VALUES.fill(names=names), removed, fix)
