"""Writes a file whole or not at all."""

import secrets
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    pending = path.with_name(f".driftline-{secrets.token_hex(4)}.part")
    try:
        pending.write_text(text, encoding="utf-8")
        pending.replace(path)
    finally:
        pending.unlink(missing_ok=True)
