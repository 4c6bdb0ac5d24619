"""A file about patients. Its results and labels are health data, whatever their headers."""

from sitr.classification.column.findings import Finding
from sitr.classification.column.headers import header_kinds, mentions
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_CLINICAL = (
    "patient|mrn|medical record|encounter|admission|admitted|inpatient|outpatient|physician|"
    "clinic|ward|مريض|مريضه|مرضي|ملف طبي|تنويم|عياده|طبيب"
)
_OF_A_PATIENT = "result|outcome|status|test|lab|clinic|ward|specialty|نتيجه|حاله|عياده|فحص|تخصص"
_IN_A_HEALTH_FILE = Text(
    "The file is about patients, so this is taken to be health data too.",
    "الملف يخص مرضى، ولذلك يُعدّ هذا العمود بيانات صحية أيضًا.",
)


def health_by_company(plan: Plan) -> dict[str, Finding]:
    """A new finding for each kept column of a health file that says nothing else of itself."""
    named = sum(column.kind is Kind.HEALTH for column in plan.columns.values())
    is_clinical = any(mentions(name, _CLINICAL) for name in plan.columns)
    if not is_clinical and named < max(2, len(plan.columns) / 8):
        return {}
    return {
        name: Finding(Kind.HEALTH, _IN_A_HEALTH_FILE, min(column.confidence or 1, 0.7))
        for name, column in plan.columns.items()
        if column.role is Role.KEPT and column.kind in (Kind.NUMBER, Kind.CATEGORY)
        if not header_kinds(name) or mentions(name, _OF_A_PATIENT)
    }
