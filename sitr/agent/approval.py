"""The gate. Only code decides that a message approves, and only from a closed list of words."""

import re

from sitr.text.words import fold

_OBJECT = (
    r"(it|this|that|(the|this|your) (plan|proposal|release|pipeline|run|anonymi[sz]ation"
    r"|file|data|table))"
)
_APPROVES = (
    r"yes|yeah|yep|yup|approved|confirmed|agreed|go ahead( and)?|go for it|lgtm|do it|lets go",
    rf"((i |we )?(hereby )?(approve|accept)|(i|we) confirm)( of)?( {_OBJECT})?|(i|we) agree",
    r"(write|create|generate|produce|make) (the|my) (anonymi[sz]ed )?(file|release|output)",
    r"(lets |you (can|may) )?(proceed|execute|run|start|anonymi[sz]e|go ahead)"
    rf"(( with)? {_OBJECT})?",
    rf"lets do (it|this)|carry (it|the plan) out|{_OBJECT} is approved|plan approved"
    r"|you have my approval",
    # Not أجل, "yes", which without its vowel marks is also "postpone".
    r"نعم|ايوه|ايوا|موافق|موافقه|اوافق|وافقت|معتمد|معتمده|تمت الموافقه|تم الاعتماد",
    r"و?(انا )?(موافق|موافقه|اوافق)( عليها| علي (الخطه|المقترح|التنفيذ))?",
    r"[وف]?(اعتمد|نفذ|شغل|ابدا)ي?(ها|ه)?( (الخطه|التنفيذ|بالتنفيذ|المقترح))?",
    r"تمت (المراجعه و)?(الاعتماد|الموافقه)|طلعه|اصدره|تفضلي? بالتنفيذ|يمكنك (التنفيذ|البدء)",
    r"توكلي? علي الله|توكلنا علي الله",
    r"و?((يرجي|ارجو|نرجو|نامل) )?(المباشره|البدء|باشر) (بالتنفيذ|في التنفيذ|التنفيذ)",
    r"و?(يرجي|ارجو|نرجو|نامل) (التنفيذ|تنفيذ الخطه)",
    r"و?(طلع|اصدر|انشي|جهز)ي? (لي )?الملف|(تم اعتماد|نعتمد) الخطه|نوافق( علي الخطه)?",
)
# Harmless beside an approval, and no approval on their own: "ok, thanks" only acknowledges.
_COURTESIES = (
    r"please|pls|kindly|and|ok|okay|sure|alright|all right|great|good|perfect|fine|thanks|now",
    r"thank you|thanks a lot|many thanks|excellent|then",
    r"((it|this|that|the plan|everything) )?(looks|sounds) (good|fine|great|right)( to me)?",
    r"((the|that|this) plan|everything|all|this|that|it) is "
    r"(fine|good|ok|okay|acceptable|great|perfect|in order)",
    r"((i am|im|we are) )?(satisfied|happy|fine|ok)( with (it|this|all of it|the plan))?",
    r"(i have |ive )?reviewed( (it|the plan))?|no objections?|from my side|on my end|right|cool",
    r"all good|as is|as proposed|no changes|thats (fine|good|great)|confirm|continue",
    r"تمام|طيب|حسنا|ممتاز|زين|اوكي|اكيد|شكرا|لو سمحت|من فضلك|رجاء|الان|الحين|يلا|يالله|خلاص|اي|ايه",
    r"كذا|كدا|كده|مناسبه?|(لا مانع|ما عندي مانع)( لدي| لدينا| عندي)?|ابشر|كل شي تمام"
    r"|الخطه (مناسبه|جيده|ممتازه)|الله يعافيك|يعطيك العافيه",
    r"(اطلعت علي|راجعت) الخطه|كله تمام|كل شيء (تمام|مناسب|واضح)|علي بركه الله|بسم الله|الله يسعدك",
    r"قدام|كما هي|تابع|استمر|كمل|اكمل",
)
_APPROVAL, _COURTESY = (
    re.compile(rf"(?:{'|'.join(phrases)})") for phrases in (_APPROVES, _COURTESIES)
)
# Question marks, quotes, digits, emoji and a trailing "..." are all outside this.
_PLAIN = re.compile(r"(?:[^\W\d_]|[\s,،!]|(?<!\.)\.(?!\.))+")
_MOST_WORDS = 14
_THE_RUN = re.compile(
    r"proceed|execute|run|start|anonymi|approv|file|release|plan|نفذ|تنفيذ|شغل|ملف|خطه"
)


def is_plain_approval(message: str) -> bool:
    """Whether the whole message is approval and courtesy, with not one word more."""
    text = re.sub(r"\b(let|that|i)['’](s|m|ve)\b", r"\1\2", fold(message))
    words = re.findall(r"\w+", text)
    if not _PLAIN.fullmatch(text) or len(words) > _MOST_WORDS or words[-1:] == ["and"]:
        return False
    # Alone it is an order. "Please confirm" asks Sitr to do the confirming.
    if words == ["confirm"]:
        return True
    # approving[n]: the first n words are known phrases, and whether one of them approves.
    approving: dict[int, bool] = {0: False}
    for end in range(1, len(words) + 1):
        for start in [start for start in approving if start < end]:
            phrase = " ".join(words[start:end])
            if _APPROVAL.fullmatch(phrase):
                approving[end] = True
            elif _COURTESY.fullmatch(phrase):
                approving[end] = approving.get(end, False) or approving[start]
    return approving.get(len(words), False)


def names_the_run(approval: str) -> bool:
    """Whether it could be a yes to nothing else."""
    return bool(_THE_RUN.search(fold(approval)))
