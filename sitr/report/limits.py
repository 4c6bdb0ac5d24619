"""What a release does not protect against."""

from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.techniques import TECHNIQUES

_STILL_PERSONAL = Text(
    "Pseudonymized data is still personal data, and someone who knows more than the attacks assume "
    "may find more people.",
    "البيانات المرمَّزة تظل بيانات شخصية، ومن يعرف أكثر مما تفترضه الهجمات قد يصل إلى أشخاص أكثر.",
)
_PUBLISHED = Text(
    "This file is for the public. That no attack tried finds anyone is a measurement, not a legal "
    "finding that it is anonymous, and once published it cannot be taken back.",
    "هذا الملف للنشر العام. وعجز الهجمات المجرَّبة عن تمييز أي شخص قياس، لا حكم نظامي بأنه مجهول "
    "الهوية، وما نُشر لا يمكن استرداده.",
)
_UNLINKED = Text(
    "Every group of identical rows holds k people, but one of them may own most of its rows. A "
    "second public file of the same rows, grouped otherwise, can narrow the groups.",
    "تضم كل مجموعة من الصفوف المتطابقة k من الأشخاص، لكن قد تكون معظم صفوفها لواحد منهم. وقد تضيق "
    "المجموعات إذا نُشر ملف ثانٍ للصفوف نفسها بتجميع مختلف.",
)
_ALWAYS = (
    Text(
        "No provision sets a group size (k) or any other threshold used here. Meeting them is a "
        "measurement, not a legal finding: the release still needs a lawful ground.",
        "لا يحدد أي نص نظامي حجم المجموعة (k) ولا غيره من الحدود المستخدمة هنا. وتحقيقها قياس لا "
        "حكم نظامي، فيظل تسليم الملف محتاجًا إلى مسوغ نظامي.",
    ),
)
_OF_GROUPS = (
    Text(
        "k, l and t cover only the quasi-identifiers of the plan. k holds across the releases to "
        "one recipient that share pseudonyms, unless it is known when a person joined or left. "
        "l and t hold for this file alone.",
        "لا تشمل المقاييس إلا أشباه المعرّفات الواردة في الخطة. ويتحقق k في مجموع إصدارات المستلم "
        "الواحد المشتركة في الرموز، ما لم يُعرف متى انضم الشخص أو غادر. أما l و t فلهذا الملف وحده.",
    ),
    Text(
        "For k a blank is a value of its own, and all rows with a blank subject in a group count "
        "as one person. One person under two keys counts twice.",
        "عند حساب k تُعدّ الخلية الفارغة قيمة مستقلة، وتُعدّ صفوف المجموعة التي لا معرّف لصاحبها "
        "شخصًا واحدًا. ومن له معرّفان يُحسب مرتين.",
    ),
)
_OF_CONDITIONS = Text(
    "Whoever knows the conditions on rows knows that they hold of everyone in the file, even where "
    "their column is removed or generalized.",
    "من يعرف شروط الصفوف يعرف أنها تنطبق على كل من في الملف، وإن حُذف عمودها أو عُمِّم.",
)


def legal_standing(plan: Plan) -> Text:
    return _PUBLISHED if plan.is_public else _STILL_PERSONAL


def limits(plan: Plan) -> list[Text]:
    used = {column.technique for column in plan.columns.values()}
    return [
        legal_standing(plan),
        *_ALWAYS,
        *[_UNLINKED] * plan.is_public,
        *(_OF_GROUPS if plan.quasi_identifiers else ()),
        *[_OF_CONDITIONS] * bool(plan.rows),
        *filter(None, (each.about().limit for name, each in TECHNIQUES.items() if name in used)),
    ]
