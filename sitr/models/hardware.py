"""What this machine can run."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, cast, get_args

import psutil

from sitr.errors import InputError
from sitr.language import Text, listed

Precision = Literal["bfloat16", "float32", "nf4"]

GPU_EXTRA = "pip install '.[gpu]'"
_UNKNOWN_PRECISION = Text(
    "SITR_PRECISION must be one of {names}.", "يجب أن تكون قيمة SITR_PRECISION إحدى هذه: {names}."
)

# A container's limit and its use, in cgroup v2 and v1. psutil sees only the host's memory.
_CGROUP_FILES = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat"),
)


def wants_transformers() -> bool:
    """Otherwise llama.cpp runs every model that can be converted for it."""
    return bool(os.environ.get("SITR_PRECISION")) or uses_gpu()


def uses_gpu() -> bool:
    return has_gpu_extra() and has_gpu() and precision() == "nf4"


def precision() -> Precision:
    """For transformers."""
    chosen = os.environ.get("SITR_PRECISION", "").lower()
    if chosen in get_args(Precision):
        return cast(Precision, chosen)
    if chosen:
        raise InputError(_UNKNOWN_PRECISION.fill(names=listed(get_args(Precision))))
    if has_gpu_extra() and has_gpu():
        return "nf4"
    import torch

    capabilities = torch.cpu.get_capabilities()
    # Without its own instructions, bfloat16 is several times slower than float32.
    native = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return "bfloat16" if native else "float32"


def has_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


def has_gpu_extra() -> bool:
    return all(map(find_spec, ("bitsandbytes", "accelerate")))


def free_gpu_gibibytes() -> float:
    import torch

    return torch.cuda.mem_get_info()[0] / 2**30


def free_gibibytes() -> float:
    free = psutil.virtual_memory().available
    for limit_file, stat_file in _CGROUP_FILES:
        try:
            limit = int(Path(limit_file).read_text())
            stats = dict(line.split() for line in Path(stat_file).read_text().splitlines())
        except (OSError, ValueError):
            continue
        free = min(free, limit - int(stats.get("anon", stats.get("total_rss", 0))))
    return free / 2**30
