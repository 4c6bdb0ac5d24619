"""The field's terms in plain words. None of them states the law."""

import re

from sitr.language import Text, joined

_TERMS = {
    r"k|k-anonymity": Text(
        "k is the size of the smallest group: each person in the file shares their "
        "quasi-identifiers with at least k − 1 others. A higher k hides people better and keeps "
        "less detail.",
        "k هو حجم أصغر مجموعة: كل شخص في الملف يشترك في أشباه معرّفاته مع k − 1 من الأشخاص على "
        "الأقل. كلما ارتفعت k زادت الحماية وقلّت التفاصيل.",
    ),
    r"l|diversity|\w*تنوع": Text(
        "l is the fewest different values of a protected column in any group, so that knowing "
        "someone's group does not give away their value.",
        "l هو أقل عدد من القيم المختلفة للعمود المحمي في أي مجموعة، حتى لا تكشف معرفةُ مجموعة "
        "الشخص قيمتَه.",
    ),
    r"t|closeness|\w*تقارب": Text(
        "t is how far a protected column's values in any group may stray from those of the whole "
        "file, from 0 to 1. A lower t is stricter.",
        "t هو أقصى ابتعاد مسموح لتوزيع العمود المحمي في أي مجموعة عن توزيعه في الملف كله، من 0 إلى "
        "1. وكلما صغرت t اشتد الشرط.",
    ),
    r"quasi|\w*شبه|اشباه": Text(
        "A quasi-identifier, such as age or city, names nobody alone but can with others. Sitr "
        "generalizes them until k holds.",
        "شبه المعرّف، كالعمر والمدينة، لا يدل على أحد وحده لكنه قد يدل عليه مع غيره. ويعمّمها ستر "
        "حتى يتحقق k.",
    ),
    r"direct|\w*مباشر\w*": Text(
        "A direct identifier, such as a name or an ID number, points to a person by itself. Sitr "
        "removes it.",
        "المعرّف المباشر، كالاسم ورقم الهوية، يدل على الشخص وحده، ويحذفه ستر.",
    ),
    r"linkage|\w*ربط": Text(
        "A linkage identifier is a key that joins records. Sitr replaces it with a pseudonym made "
        "with your secret key, so that joins still work.",
        "معرّف الربط رقم يصل السجلات ببعضها، ويستبدل به ستر رمزًا مشتقًا من مفتاحك السري فيبقى "
        "الربط ممكنًا.",
    ),
    r"recoding|global|local|\w*شامل|\w*محلي": Text(
        "Local recoding makes each group as precise as it can be. Global recoding uses one level "
        "for a whole column: it loses more, and is easier to analyse.",
        "التعميم المحلي يجعل كل مجموعة أدق ما يمكن. أما الشامل فيستخدم مستوى واحدًا للعمود كله، "
        "فيضيع به أكثر لكنه أسهل في التحليل.",
    ),
    r"max[ _]suppression|suppression (?:limit|rate)|(?:نسبه|حد) الحذف": Text(
        "The suppression limit is the largest share of rows that may be left out to reach k.",
        "حد الحذف هو أكبر نسبة من الصفوف يجوز استبعادها لتحقيق k.",
    ),
    r"loss|\w*ضايعه|\w*فقد": Text(
        "Loss runs from 0%, when every quasi-identifier is exact, to 100%, when all are *. A "
        "dropped row counts as wholly lost.",
        "الفقد يتراوح من 0% حين تبقى أشباه المعرّفات كما هي إلى 100% حين تصبح كلها *. والصف "
        "المحذوف يُعدّ ضائعًا بكامله.",
    ),
}


def definition_of(question: str) -> Text | None:
    """Of each term in a folded question."""
    found = [text for term, text in _TERMS.items() if re.search(rf"\b(?:{term})\b", question)]
    return joined(found) if found else None
