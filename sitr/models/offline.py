"""Switching off the ways in which our own dependencies would call home."""

import os

_OFF = {
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "USE_HUB_KERNELS": "0",
    # A monitoring plugin would be shown every plan, and looking for one slows the start.
    "PYDANTIC_DISABLE_PLUGINS": "__all__",
    # Whoever can write the checkpoint file must not be able to run code through it.
    "LANGGRAPH_STRICT_MSGPACK": "true",
}


def keep_libraries_local() -> None:
    """Call before importing them: most read the environment once, at import."""
    os.environ.update(_OFF)
    for name in list(os.environ):
        if name.startswith(("LANGSMITH_", "LANGCHAIN_")):
            del os.environ[name]
