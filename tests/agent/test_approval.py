import pytest

from sitr.agent.approval import is_plain_approval

APPROVALS = [
    *"yes|Yes.|YES!|yes, proceed|approved|I approve|go ahead|ok, go ahead|yes please".split("|"),
    *"Looks good, run it|please proceed with the plan|let's do it|confirm|execute".split("|"),
    *"That's fine, go ahead and write the file|no changes, proceed|لا مانع، نفذ".split("|"),
    *"نعم|نعم، نفّذ|موافق|أوافق على الخطة|تمام، نفذ|اعتمد|توكل على الله|ابدأ التنفيذ".split("|"),
]
NOT_APPROVALS = [
    *"|thanks|ok|okay thanks|looks good|no|not yet|maybe|yes?|proceed?|yes...|yes 👎".split("|"),
    *"don't proceed|do not run it|never approve|no, proceed|yes, no|I can't approve".split("|"),
    *"yes, but make k 10|yes if k is 10|proceed after removing city|yes, later".split("|"),
    *'"yes, proceed"|he said yes|type yes to run|what happens if I say yes?'.split("|"),
    *"أجّل|نعم أجّل|كمل|please confirm|confirm it|ok confirm that|continue".split("|"),
    *"go ahead and|go ahead and remove city|run a preview|yes, why|start over|yesterday".split("|"),
    *"شكرا|تمام|لا|لا تنفذ|غير موافق".split("|"),
    *"نعم لكن احذف المدينة|هل أنفذ؟|نفذ؟|نفذ لاحقا|موافق بشرط".split("|"),
]  # fmt: skip


@pytest.mark.parametrize("message", APPROVALS)
def test_plain_approval(message):
    assert is_plain_approval(message)


@pytest.mark.parametrize("message", NOT_APPROVALS)
def test_anything_else_is_not(message):
    assert not is_plain_approval(message)
