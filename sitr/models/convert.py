"""From a publisher's safetensors to a 4-bit GGUF file, a tensor at a time."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from sitr.models.architectures import pre_tokenizer

_SOURCE_TYPES = {"BF16": Type.BF16, "F16": Type.F16, "F32": Type.F32}
_ROWS_AT_ONCE = 256


def convert(folder: Path, target: Path, progress: Callable[[float], None]) -> None:
    """`folder` must be `convertible`. `progress` is told the share that is done."""
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe_layers(writer, config)
    _describe_tokenizer(writer, folder, config["vocab_size"])
    tensors = _tensors(folder, config["num_hidden_layers"])
    for name, tensor in tensors.items():
        kind = _stored_type(name, tensor)
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
        writer.add_tensor_info(name, shape, np.dtype(np.uint8), int(np.prod(shape)), kind)
    heads = {"attn_q": config["num_attention_heads"], "attn_k": _key_heads(config)}
    done, total = 0, sum(tensor.data_range.size for tensor in tensors.values())
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in tensors.items():
            rows = _quantized(tensor, _stored_type(name, tensor))
            if count := heads.get(name.split(".")[-2]):
                # Rotary embeddings pair a head's halves in transformers, and neighbours here.
                rows = rows.reshape(count, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
            writer.write_tensor_data(rows)
            done += tensor.data_range.size
            progress(done / total)
    finally:
        writer.close()


def _key_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _describe_layers(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_heads(config))
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{number}]" for number in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number], types[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], types[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer(tokenizer) or "default")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=size)
    # A chat template writes its own first token, where the model wants one.
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def _tensors(folder: Path, layers: int) -> dict[str, LocalTensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    return {
        name: tensor
        for file in sorted(folder.glob("model*.safetensors"))
        for source, tensor in SafetensorsLocal(file).tensors.items()
        if (name := names.get_name(source, try_suffixes=(".weight",)))
    }


def _stored_type(name: str, tensor: LocalTensor) -> Type:
    """llama.cpp has its quickest routines for Q4_0. The vocabulary suffers most from rounding."""
    if len(tensor.shape) == 1:
        return Type.F32
    return Type.Q4_0 if name.startswith("blk.") else Type.Q8_0


def _quantized(tensor: LocalTensor, kind: Type) -> NDArray[np.uint8]:
    source = _SOURCE_TYPES[tensor.dtype]
    rows = tensor.mmap_bytes().reshape(*tensor.shape[:-1] or (1,), -1)
    parts = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
    return np.concatenate(
        [gguf.quantize(gguf.dequantize(part, source), kind).view(np.uint8) for part in parts]
    )
