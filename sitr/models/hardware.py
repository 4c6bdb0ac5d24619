"""What this machine can run."""

from pathlib import Path
from typing import Literal

import psutil

NumberType = Literal["bfloat16", "float32"]

# A container's limit and its use, in cgroup v2 and v1. psutil sees only the host's memory.
_CGROUP_FILES = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat"),
)


def number_type() -> NumberType:
    """bfloat16 halves the memory, but is several times slower on a CPU without its instructions.

    Dynamic int8 is not an option: it ruins these models.
    """
    import torch

    capabilities = torch.cpu.get_capabilities()
    native = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return "bfloat16" if native else "float32"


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
