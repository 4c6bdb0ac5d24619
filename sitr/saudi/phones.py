"""The shape of a Saudi phone number, for text without spaces or dashes.

Shape decides, not the ranges in service: a made-up or mistyped number still points at someone.
"""

import re

# The prefix, then nine digits: a mobile, or a landline with its area code.
_PREFIX = r"(?:\+|00)?9660?|0"
_NUMBER = r"5\d{8}|1[1-7]\d{7}"

PHONE = re.compile(rf"(?:{_PREFIX})(?:{_NUMBER})")
# For a value that is known to be a key. The group is the nine digits.
PHONE_WITH_ANY_PREFIX = re.compile(rf"(?:{_PREFIX})?({_NUMBER})")
# Stored as a number, a mobile loses its zero and could be any count, so its range must be in use.
BARE_MOBILE = re.compile(r"5[013-9]\d{7}")
