"""A chat model's weights in memory, in the form that suits this machine."""

import logging
import sys
from pathlib import Path
from typing import Any

import torch
from torch import nn

from sitr.errors import InputError
from sitr.models.hardware import GPU_EXTRA, Precision, has_gpu, has_gpu_extra

# A widened block of this many weights stays in the processor's cache.
_BLOCK = 2**19


def load_weights(folder: Path, precision: Precision) -> Any:
    from transformers import AutoConfig, AutoModelForCausalLM

    config = AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    if hasattr(config, "quantization_config"):
        raise InputError(
            f"The weights in {folder} are already quantized. Give Sitr the original ones, or run "
            "these in a model server."
        )
    if set(getattr(config, "layer_types", None) or ()) - {"full_attention", "sliding_attention"}:
        raise InputError(f"Sitr cannot cache prompts for the model in {folder}. Use a server.")
    options = _four_bits() if precision == "nf4" else {"dtype": torch.bfloat16}
    model = AutoModelForCausalLM.from_pretrained(
        folder,
        local_files_only=True,
        use_safetensors=True,
        trust_remote_code=False,
        attn_implementation="sdpa",
        **options,
    )
    return widened(model) if precision == "float32" else model


def _four_bits() -> dict[str, Any]:
    from transformers import BitsAndBytesConfig

    if not has_gpu_extra():
        raise InputError(f"4-bit weights need bitsandbytes. {GPU_EXTRA}")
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


def widened(model: Any) -> Any:
    """Computes in float32 while the large matrices stay in bfloat16, as the files hold them.

    That is float32's result in half its memory, and needs no bfloat16 instructions.
    """
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Linear:
                setattr(module, name, _WidenedLinear(child))
        if isinstance(module, nn.Embedding):
            module.register_forward_hook(lambda _, __, vectors: vectors.float())
        elif type(module) is not nn.Linear:
            for parameter in module.parameters(recurse=False):
                parameter.data = parameter.data.float()
    return model


class _WidenedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.blocks = torch.split(linear.weight.data, max(1, _BLOCK // linear.in_features))
        self.bias = linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        # Fresh memory for each block would cost several times as much as the arithmetic.
        room = inputs.new_empty(self.blocks[0].shape)
        parts = [nn.functional.linear(inputs, room[: len(b)].copy_(b)) for b in self.blocks]
        outputs = torch.cat(parts, dim=-1)
        return outputs if self.bias is None else outputs + self.bias
