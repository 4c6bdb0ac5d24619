"""Which folders of weights Sitr can turn into a GGUF file."""

import json
from pathlib import Path
from typing import Any

_LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def convertible(folder: Path) -> bool:
    """Only plain forms: a setting that the converter left out would spoil the model silently."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
        unusual = ("attention_bias", "mlp_bias", "use_sliding_window", "quantization_config")
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        return (
            config["model_type"] in ("llama", "smollm3")
            and ("chat_template" in settings or (folder / "chat_template.jinja").is_file())
            and config["hidden_act"] == "silu"
            and config.get("no_rope_layer_interval", 4) == 4
            and config["hidden_size"] % 32 == config["intermediate_size"] % 32 == 0
            and rope.get("rope_type", rope.get("type", "default")) == "default"
            and not any(map(config.get, unusual))
            and pre_tokenizer(json.loads((folder / "tokenizer.json").read_bytes())) is not None
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def pre_tokenizer(tokenizer: dict[str, Any]) -> str | None:
    """llama.cpp's name for the way in which text is cut into words."""
    match tokenizer["normalizer"], (tokenizer["pre_tokenizer"] or {}).get("pretokenizers"):
        case None, [{"individual_digits": True}, {"type": "ByteLevel", "use_regex": True}]:
            return "smollm"
        case None, [{"pattern": {"Regex": words}}, {"type": "ByteLevel", "use_regex": False}]:
            return "llama-bpe" if words == _LLAMA_3_WORDS else None
    return None
