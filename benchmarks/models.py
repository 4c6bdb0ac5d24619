"""Time, memory and accuracy of `choose`, for each model and each form of its weights.

python -m benchmarks.models [--model M ...] [--form F ...] [--cases N] [--avx2]

Each pair runs in a process of its own, on one thread. The messages are model-written.
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import time

import psutil

from sitr.models.fetch import DEFAULT_MODEL, SMALLER_MODEL, model_folder
from sitr.models.progress import announce

FORMS = ("bfloat16", "float32", "plain-float32", "int8")
# Makes PyTorch and its libraries ignore all that this CPU has beyond AVX2.
AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
INSTRUCTIONS = "You help a privacy officer anonymize a table. Answer each message with one call."
EXAMPLES = {
    "I'd like k at 7": "set(k=7)",
    "good morning": "none()",
    "Get rid of employer": "remove(employer)",
    "Why shift visit_day?": "explain(visit_day)",
    "And if k were 30?": "preview(k=30)",
    "Leave grade untouched": "keep(grade)",
    "Make tenure less exact": "generalize(tenure)",
    "Revert my last change": "undo()",
    "Turn badge_no into tokens": "pseudonymize(badge_no)",
    "How much detail survives?": "preview()",
    "Would an auditor object?": "explain()",
    "Don't drop region, drop zone": "remove(zone)",
}
ON_CITY = ["remove(city)", "keep(city)", "generalize(city)", "pseudonymize(city)", "explain(city)"]
ON_K = ["set(k=10)", "preview(k=10)", "explain()"]
ON_NOTHING = ["none()", "undo()", "preview()", "explain()"]
ON_TWO = ["remove(age)", "remove(salary)"]
# The options, and for each in turn the messages that ask for it.
MESSAGES = [
    (
        ON_CITY,
        [
            "take city out of the file|the vendor must not see city at all|احذف عمود city",
            "city should stay as it is|please don't touch city|خل city زي ما هو",
            "city is too precise|can you coarsen city?|عمّم city",
            "hash city|swap city for a code that still joins|حوّل city إلى رموز",
            "what's the reason for treating city so?|how come city is removed?|ليش حذفت city؟",
        ],
    ),
    (
        ON_K,
        [
            "bump k up to 10|groups of at least 10 please|can you make k 10?|ارفع k إلى 10",
            "what would k=10 cost?|suppose k was 10|how many rows go at k 10?|وش يصير لو k 10؟",
            "does the law require k of 10?|is k=10 enough for SAMA?|هل يشترط النظام k 10؟",
        ],
    ),
    (
        ON_NOTHING,
        [
            "thanks a lot|nice weather today|one moment please|شكرا لك",
            "take that back|oops, put it how it was|scrap that change|تراجع عن التعديل",
            "show me a sample of the result|how many people are unique?|اعرض النتيجة",
            "is pseudonymized data still personal?|which article covers this?|ما السند النظامي؟",
        ],
    ),
    (
        ON_TWO,
        [
            "drop age but not salary|salary is fine, age has to go|احذف age وليس salary",
            "we need age, so lose salary|not age, delete salary instead|لا تحذف age، احذف salary",
        ],
    ),
]


def cases():
    listed = [
        (message, options, right)
        for options, groups in MESSAGES
        for right, group in enumerate(groups)
        for message in group.split("|")
    ]
    random.Random(0).shuffle(listed)
    return listed


def load(folder, form):
    from sitr.models.backends.weights import load_weights

    if form == "plain-float32":
        return load_weights(folder, "bfloat16").float()
    if form == "int8":
        return to_int8(load_weights(folder, "float32"))
    return load_weights(folder, form)


def to_int8(model):
    """Weights alone, with a scale for each row. They are widened by blocks, as bfloat16 is."""
    import torch

    for module in model.modules():
        if blocks := getattr(module, "blocks", None):
            scales = [block.float().abs().amax(1, keepdim=True) / 127 for block in blocks]
            pairs = zip(blocks, scales, strict=True)
            module.blocks = [(block / scale).round().to(torch.int8) for block, scale in pairs]
            module.register_forward_hook(
                lambda _, __, outputs, scale=torch.cat(scales)[:, 0]: outputs * scale  # noqa: B008
            )
    # Lets go of the mapped file.
    for parameter in model.parameters():
        parameter.data = parameter.data.clone()
    return model


def measure(name, form, count):
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage

    from sitr.models.backends.decoder import Decoder
    from sitr.models.backends.local import folder_abilities
    from sitr.models.embeddings import load_embeddings
    from sitr.models.loading import loading
    from sitr.models.running import RunningModel

    opening = [SystemMessage(INSTRUCTIONS)]
    for message, call in EXAMPLES.items():
        opening += [HumanMessage(message), AIMessage(call)]
    load_embeddings(announce)(["so that they are in memory"])
    folder = model_folder(name, announce)
    abilities, started = folder_abilities(folder), time.process_time()
    with loading():
        decoder = Decoder(folder, load(folder, form), abilities)
    model = RunningModel.start(lambda _: decoder, abilities, opening)
    model.wait()
    start_seconds, seconds = time.process_time() - started, []
    right = {"en": [], "ar": []}
    for message, options, expected in cases()[:count]:
        started = time.process_time()
        chosen = model.choose([*opening, HumanMessage(message)], options)
        seconds.append(time.process_time() - started)
        right["en" if message.isascii() else "ar"].append(chosen == expected)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return [
        *(f"{sum(marks)}/{len(marks)}" for marks in right.values()),
        f"{statistics.median(seconds):.2f}",
        f"{start_seconds:.0f}",
        f"{peak:.1f}",
        f"{psutil.Process().memory_info().rss / 2**30:.1f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=[SMALLER_MODEL, DEFAULT_MODEL])
    parser.add_argument("--form", nargs="+", default=FORMS, choices=[*FORMS, "nf4"])
    parser.add_argument("--cases", type=int, default=len(cases()))
    parser.add_argument("--avx2", action="store_true", help="as on a CPU without bfloat16")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.here:
        print(json.dumps(measure(given.model[0], given.form[0], given.cases)))
        return
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | (AVX2 if given.avx2 else {})
    print("| Model | Form | English | Arabic | Choice, s | Start, s | Peak, GiB | After, GiB |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for name in given.model:
        for form in given.form:
            command = [sys.executable, "-m", "benchmarks.models", "--here", "--model", name]
            command += ["--form", form, "--cases", str(given.cases)]
            cells = json.loads(subprocess.check_output(command, env=environment))
            print(f"| {' | '.join([name.rpartition('/')[2], form, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
