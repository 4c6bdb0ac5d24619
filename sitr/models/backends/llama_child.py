"""The program that runs llama.cpp's server, until Sitr closes its input or dies.

In Sitr's own process, loading would hold Python's lock for seconds, and a crash would end both.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import xllamacpp

_SLOTS = 2
# Progress is reported, and a Cancel heard, after each batch.
_BATCH_TOKENS = 64


def _settings(file: str, states: str, address: str, key: str, context: int, threads: int) -> Any:
    settings = xllamacpp.CommonParams()
    settings.model.path, settings.slot_save_path = file, f"{states}/"
    # The suffix .sock is what keeps it from opening a TCP port.
    settings.hostnames, settings.api_keys = [address], [key]
    settings.n_parallel, settings.n_ctx = _SLOTS, _SLOTS * context
    settings.n_batch = settings.n_ubatch = _BATCH_TOKENS
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = threads
    settings.kv_unified = settings.cache_idle_slots = settings.warmup = False
    settings.cache_ram_mib = 0
    # The weights are repacked for the processor, so a mapped file would be a second copy.
    settings.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    settings.ui = settings.endpoint_slots = settings.prefill_assistant = False
    settings.offline, settings.verbosity = True, 0
    return settings


if __name__ == "__main__":
    asked = json.loads(sys.stdin.readline())
    try:
        server = xllamacpp.Server(_settings(**asked))
        on_gpu = any("GPU" in device["type"].name for device in xllamacpp.get_device_info())
        print("gpu" if on_gpu else "cpu", flush=True)
        sys.stdin.read()
    finally:
        shutil.rmtree(Path(asked["address"]).parent, ignore_errors=True)
        # An orderly end would wait for the work in progress.
        os._exit(0)
