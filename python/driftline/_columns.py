"""Any input as checked columns, for pictures and comparisons."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline import _native
from driftline._command import find_program, read_log
from driftline._native import ColumnKind, InputError
from driftline._tables import TableLike, as_source, warn

Arrays: TypeAlias = dict[str, NDArray[Any]]

FRAME_COLUMNS = {"file": ColumnKind.text, "entry": ColumnKind.int32}


def path_of(table: TableLike) -> Path | None:
    return Path(table) if isinstance(table, str | os.PathLike) else None


def refusal(table: TableLike, cause: str) -> InputError:
    """An error that names the file, if `table` is one."""
    return InputError(f"{table}: {cause}" if path_of(table) else cause)


def require_one_frame(table: pa.Table, source: TableLike) -> None:
    for name in FRAME_COLUMNS:
        if name in table.column_names and len(set(table[name].unique().to_pylist())) > 1:
            raise refusal(source, f"by its column {name} it holds several time frames; only one is taken here")


def arrays_of(table: pa.Table) -> Arrays:
    return {name: np.asarray(table[name]) for name in table.column_names}


def load_columns(
    table: TableLike, item: str, required: Mapping[str, ColumnKind], optional: Mapping[str, ColumnKind]
) -> pa.Table:
    """Reads by the rules of every other command. An error calls a row `item`."""
    requests = [(name, kind, name in required) for name, kind in {**required, **optional}.items()]
    return _native.load_columns(as_source(table), requests, item)


@contextmanager
def tpc_source(table: TableLike) -> Iterator[TableLike]:
    """The command, which has ROOT if any part has, turns O2's files into Parquet for as long as they are needed."""
    path = path_of(table)
    if path is None or path.suffix.lower() != ".root":
        yield table
        return
    command = find_program()
    if command is None:
        raise refusal(table, "O2's ROOT files need the driftline command on PATH")
    with tempfile.TemporaryDirectory() as folder:
        decoded = Path(folder) / "decoded.parquet"
        words = [str(command), "tpc", "decode", "--quiet", "--log-json", f"--output={decoded}", "--", str(path)]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
        message, warnings = read_log(done.stderr)
        warn(warnings, stacklevel=1)
        if done.returncode != 0:
            raise InputError(message)
        try:
            yield decoded
        except InputError as error:
            raise InputError(str(error).replace(str(decoded), str(path))) from None
