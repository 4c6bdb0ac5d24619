"""Yes or no to a question of the agent's. As with approval, one word more makes it neither."""

import re
from collections.abc import Iterable

from sitr.text.words import fold, without_article

_YES = frozenset(
    """yes yeah yep yup y ok okay sure correct right exactly confirm confirmed definitely absolutely
    نعم ايه اي ايوه ايوا اكيد صح صحيح بالضبط تمام اوكي اوكد اكد اكدي موكد متاكد متاكده موافق
    موافقه""".split()
)
_NO = frozenset("no nope nah cancel never dont wrong لا كلا الغ الغي الغاء غلط خطا".split())
_BESIDE_YES = frozenset(
    """i im am we it that thats is the this change please thanks thank you do what meant understand
    accept know risk risks and anyway keep mask hash pseudonymize انا ذلك هذا تغيير قصدي اقصده ما
    شكرا لو سمحت من فضلك اعرف افهم اتحمل مسووليه خطر و ابقه ابقها خله خليه خليها""".split()
)
_BESIDE_NO = frozenset(
    """i it that thats is as not what meant mind leave thanks thank you please do sorry
    شكرا خلاص داعي مو ليس قصدي اتركه اتركها خله خليه كما هو هي زي ما تغير""".split()
)


def yes_or_no(message: str, columns: Iterable[str]) -> bool | None:
    text = fold(message)
    for name in sorted(map(fold, columns), key=len, reverse=True):
        if name not in _YES | _NO:
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " ", text)
    if re.search('[?؟"“«]', text):
        return None
    words = {without_article(word) for word in re.findall(r"\w+", re.sub("['’]", "", text))}
    if words & _YES and words <= _YES | _BESIDE_YES:
        return True
    return False if words & _NO and words <= _NO | _BESIDE_NO else None
