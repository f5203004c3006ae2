"""The figure class, and the look that all pictures share."""

import io
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
import pyarrow as pa
import pyarrow.parquet as pq
from matplotlib.figure import Figure
from matplotlib.text import Annotation

from driftline._columns import path_of
from driftline._files import whole_file
from driftline._native import InputError
from driftline._tables import TableLike

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, PURPLE, ORANGE, SKY = COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#666666"

_STYLE: dict[str, Any] = {
    "font.size": 12,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.formatter.useoffset": False,
    "legend.fontsize": 11,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Text stays text, for journals and for editing.
    "xaxis.labellocation": "right",
    "yaxis.labellocation": "top",
    "xtick.direction": "in",
    "ytick.direction": "in",
    "xtick.top": True,
    "ytick.right": True,
    "xtick.minor.visible": True,
    "ytick.minor.visible": True,
}

# Without dates, the same picture gives the same PNG or PDF.
_METADATA: dict[str, dict[str, None]] = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


class Picture(Figure):
    """A Matplotlib figure, to be changed as any other. It needs no display, and pyplot does not know of it."""

    def save(self, path: str | os.PathLike[str], *, dpi: float = 150) -> None:
        """Writes a .png, .pdf or .svg file, whole or not at all."""
        suffix = picture_format(Path(path))
        with whole_file(Path(path)) as pending, matplotlib.style.context(_STYLE, after_reset=True):
            self.savefig(pending, format=suffix[1:], dpi=dpi, metadata=_METADATA[suffix])

    def _repr_png_(self) -> bytes:
        with io.BytesIO() as png, matplotlib.style.context(_STYLE, after_reset=True):
            self.savefig(png, format="png", dpi=100)
            return png.getvalue()


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"{path}: a picture needs the extension .png, .pdf or .svg")
    return path.suffix.lower()


@contextmanager
def drawing(width: float, height: float, title: str, note: str) -> Iterator[Picture]:
    """A picture of this size in inches, with our style in force and the caller's left as it was."""
    with matplotlib.style.context(_STYLE, after_reset=True):
        picture = Picture(figsize=(width, height), layout="constrained")
        margin = 0.12
        heading = picture.suptitle(literal(title) or " ", x=margin / width, ha="left", weight="bold", size=14)
        picture.add_artist(
            Annotation(
                literal(note), (1, 0), (10, 0), heading, "offset points", va="bottom", color=GREY, style="italic"
            )
        )
        yield picture


def literal(text: str) -> str:
    """A user's text, which Matplotlib would otherwise read as a formula between two dollar signs."""
    return text.encode(errors="replace").decode().replace("$", r"\$")


def origin_note(source: TableLike) -> str:
    """Says so if the settings that a table records are those of one of our simulations."""
    path = path_of(source)
    try:
        schema = pq.read_schema(path) if path else getattr(source, "schema", None)
        settings = (getattr(schema, "metadata", None) or {}).get(b"driftline.settings", b"")
        return "Toy simulation" if "seed" in tomllib.loads(settings.decode()) else ""
    except (OSError, ValueError, pa.ArrowException):
        return ""
