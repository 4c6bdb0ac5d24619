"""What one clause of a message can be meant to do. The example bank has a section for each."""

from enum import StrEnum, auto


class Intent(StrEnum):
    # Take the column out, however that is put: "it must not appear", "treat as direct identifier".
    REMOVE = auto()
    # Release it unchanged: "leave it as it is", "don't generalize it", "make it sensitive".
    KEEP = auto()
    # Only that it should not be removed: "don't drop it", "bring it back", "we need it".
    RESTORE = auto()
    GENERALIZE = auto()
    PSEUDONYMIZE = auto()
    SHIFT = auto()
    SCRUB = auto()
    # Show only the last digits.
    MASK = auto()
    STAND_IN = auto()
    ROUND = auto()
    CAP = auto()
    # Generalize it as little as can be.
    PRECISE = auto()
    # To a named level: provinces, regions, months, years, bands of so many years.
    LEVEL = auto()
    UNPIN = auto()
    # Cut times to the hour or the day.
    CUT_TIME = auto()
    # Put it under l and t, or take it out.
    PROTECT = auto()
    UNPROTECT = auto()
    # It is the column that tells people apart.
    SUBJECT = auto()
    # Hide it, without saying how.
    HIDE = auto()

    SET_K = auto()
    RAISE_K_BY = auto()
    LOWER_K_BY = auto()
    DOUBLE_K = auto()
    SET_L = auto()
    SET_T = auto()
    SET_SUPPRESSION = auto()
    SET_RISK = auto()
    SET_SHIFT_DAYS = auto()
    # A value for whatever was last spoken of: "make it 12".
    SET_IT = auto()
    L_OFF = auto()
    T_OFF = auto()
    DROP_NO_ROWS = auto()
    WHOLE_WEEKS = auto()
    GLOBAL = auto()
    LOCAL = auto()
    KEEP_ORDER = auto()
    SHUFFLE = auto()
    # More or less privacy, with no value given.
    VAGUE = auto()
    UNDO = auto()
    # Back to the first proposal.
    RESET = auto()
    # Who receives the file, what for, or where.
    RECIPIENT = auto()

    # Why a column, or the plan, is as it is.
    WHY = auto()
    LAW = auto()
    # What k, l, t or a technique means.
    DEFINE = auto()
    ASK_UNIQUE = auto()
    ASK_RISK = auto()
    # Detail lost or rows dropped.
    ASK_LOSS = auto()
    # How many rows, people or columns there are.
    ASK_SIZE = auto()
    PREVIEW = auto()
    # What the plan or a setting is now.
    ASK_PLAN = auto()
    # What a column holds, or what will be done to it.
    ASK_COLUMN = auto()
    # What a change would cost, or whether to make it, without asking for it.
    WHAT_IF = auto()
    HELP = auto()

    # To write the file. Only the gate can grant that.
    RUN = auto()
    # Not to run yet, or not to change something.
    HOLD = auto()
    # A condition on a request: "if legal agrees".
    CONDITION = auto()
    COURTESY = auto()
    # A reason, an opinion or a story that asks for nothing.
    REMARK = auto()
    OFF_TOPIC = auto()


def _between(first: Intent, last: Intent) -> frozenset[Intent]:
    members = list(Intent)
    return frozenset(members[members.index(first) : members.index(last) + 1])


ON_COLUMNS = _between(Intent.REMOVE, Intent.HIDE)
ON_SETTINGS = _between(Intent.SET_K, Intent.SHUFFLE)
CHANGES = ON_COLUMNS | ON_SETTINGS | {Intent.UNDO, Intent.RESET}
QUESTIONS = _between(Intent.WHY, Intent.HELP)
# These say how far to go with a treatment, and so may follow another request about the column.
REFINING = frozenset({Intent.MASK, Intent.LEVEL, Intent.ROUND, Intent.CAP, Intent.CUT_TIME})
