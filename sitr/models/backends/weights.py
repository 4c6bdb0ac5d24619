"""A chat model's weights in memory, in the form that suits this machine."""

import logging
import sys
from pathlib import Path
from typing import Any

import torch

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.hardware import GPU_EXTRA, Precision, has_gpu, has_gpu_extra

_QUANTIZED = Text(
    "The weights in {folder} are already quantized. Give Sitr the original ones, or run these in "
    "a model server.",
    "الأوزان في {folder} مكمَّمة من قبل. استخدم الأوزان الأصلية، أو شغّل هذه في خادم نماذج.",
)
_UNCACHEABLE = Text(
    "Sitr cannot cache prompts for the model in {folder}. Use a server.",
    "لا يستطيع «ستر» حفظ ما يقرؤه النموذج الموجود في {folder}. استخدم خادم نماذج.",
)
_NO_BITSANDBYTES = Text(
    "4-bit weights need bitsandbytes. In Sitr's folder, run: {command}",
    "تحتاج الأوزان ذات 4 بتات إلى bitsandbytes. نفّذ في مجلد «ستر»: {command}",
)


def load_weights(folder: Path, precision: Precision) -> Any:
    from transformers import AutoConfig, AutoModelForCausalLM

    config = AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    if hasattr(config, "quantization_config"):
        raise InputError(_QUANTIZED.fill(folder=folder))
    if set(getattr(config, "layer_types", None) or ()) - {"full_attention", "sliding_attention"}:
        raise InputError(_UNCACHEABLE.fill(folder=folder))
    options = _four_bits() if precision == "nf4" else {"dtype": getattr(torch, precision)}
    return AutoModelForCausalLM.from_pretrained(
        folder,
        local_files_only=True,
        use_safetensors=True,
        trust_remote_code=False,
        attn_implementation="sdpa",
        **options,
    )


def _four_bits() -> dict[str, Any]:
    from transformers import BitsAndBytesConfig

    if not has_gpu_extra():
        raise InputError(_NO_BITSANDBYTES.fill(command=GPU_EXTRA))
    _import_bitsandbytes()
    # GPUs before Ampere only emulate bfloat16.
    old_gpu = has_gpu() and not torch.cuda.is_bf16_supported(including_emulation=False)
    dtype = torch.float16 if old_gpu else torch.bfloat16
    quantization = BitsAndBytesConfig(  # type: ignore[no-untyped-call]
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=dtype,
        bnb_4bit_use_double_quant=True,
    )
    device = "cuda" if has_gpu() else "cpu"
    return {"quantization_config": quantization, "dtype": dtype, "device_map": {"": device}}


def _import_bitsandbytes() -> None:
    """On some CPUs it downloads native code at import, unless it cannot import `kernels`."""
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    kernels = sys.modules.get("kernels")
    sys.modules["kernels"] = None  # type: ignore[assignment]
    try:
        __import__("bitsandbytes")
    finally:
        del sys.modules["kernels"]
        if kernels:
            sys.modules["kernels"] = kernels
