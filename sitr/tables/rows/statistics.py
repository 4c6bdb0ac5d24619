"""The labels of rows that sum a table up with something other than a total."""

import re

_GREATEST = "max"
_LEAST = "min"
_AVERAGE = "average|(?:ال)?متوسط"
_PLAIN = (
    rf"{_AVERAGE}|avg|mean|median|maximum|minimum|variance|iqr|st(?:d|andard)?\W*(?:dev|err)\w*"
    r"(?:\.[sp])?|std|[0-9]+(?:st|nd|rd|th) percentile|العدد|(?:ال)?(?:وسيط|منوال|تباين|معدل)"
    r"|(?:ال)?(?:متوسط|وسط) (?:ال)?(?:حسابي|عام)|(?:ال)?انحراف (?:ال)?معياري"
    r"|(?:(?:ال)?(?:حد|قيمه) )?(?:ال)?(?:اعلي|اقصي|ادني|اكبر|اصغر|اقل|عظمي|صغري|قصوي)(?: قيمه)?"
)
# These are also names, places or tests. So is "Mean cell volume", unlike "Mean salary".
_DOUBTFUL = (
    rf"{_GREATEST}|{_LEAST}|s\.?d|mode|range|highest|lowest|المدي"
    r"|(?:average|avg|mean|median|maximum|minimum|متوسط|اعلي|ادني)\W+\w.{0,20}"
)
_SURNAME = "sum|count"

# All are for folded text.
STATISTIC = re.compile(rf"\W*(?:{_PLAIN}|{_SURNAME}|{_DOUBTFUL})\W*")
PLAIN = re.compile(rf"\W*(?:{_PLAIN})\W*")
SURNAME = re.compile(rf"\W*(?:{_SURNAME})\W*")
RATING = re.compile(_AVERAGE)
EXTREME = re.compile(rf"\W*(?:({_GREATEST})|{_LEAST})\W*")

_UNFOLDED = {"ا": "[اأإ]", "ه": "[هة]", "ي": "[يى]"}
# For Polars, which sees the cells as they were typed.
MAY_BE_STATISTIC = "^{}$".format(
    re.sub("[ء-ي]", lambda letter: _UNFOLDED.get(letter[0], letter[0]) + "ـ*", STATISTIC.pattern)
)
