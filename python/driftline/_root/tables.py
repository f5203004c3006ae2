"""A table as a TTree, with a std::vector for each list."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from driftline._root.branches import STD_STRING, Branch, std_vector
from driftline._root.classes import Class
from driftline._root.objects import COUNT_FLAG, text
from driftline._root.tree import TreeFile

_BYTES_AT_A_TIME = 4 << 20
_VECTOR_HEADER = np.dtype([("bytes", ">u4"), ("version", ">u2")])


def vector_headers(sizes: NDArray[Any]) -> NDArray[Any]:
    """What precedes the count and the items of a vector that is a whole entry, given their size."""
    headers = np.empty(len(sizes), _VECTOR_HEADER)
    headers["bytes"], headers["version"] = COUNT_FLAG | (sizes + 2), 9
    return headers


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType)


def _holds(kind: pa.DataType) -> np.dtype[Any] | Class:
    if not _is_list(kind):
        return _numbers(pa.array([], kind)).dtype if pa.types.is_primitive(kind) else STD_STRING
    nested = _is_list(kind.value_type)
    number = (kind.value_type if nested else kind).value_type
    return std_vector(_numbers(pa.array([], number)).dtype, nested)


def _numbers(values: pa.Array) -> NDArray[Any]:
    filled = values.fill_null(pa.scalar(0).cast(values.type)) if values.null_count else values
    return np.asarray(filled.to_numpy(zero_copy_only=False))


def _prefixed(headers: NDArray[Any], data: NDArray[Any], bounds: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Puts a header before each item. Returns the new bytes, and the items' bounds in them."""
    bounds = bounds + headers.itemsize * np.arange(len(bounds))
    is_header = np.zeros(bounds[-1], bool)
    is_header[bounds[:-1, None] + np.arange(headers.itemsize)] = True
    joined = np.empty(bounds[-1], np.uint8)
    joined[is_header], joined[~is_header] = headers.view(np.uint8), data
    return joined, bounds


def _encoded(values: pa.Array) -> tuple[NDArray[Any], NDArray[Any]]:
    """A list is its count and its items."""
    if not _is_list(values.type):
        numbers = _numbers(values)
        data = numbers.astype(numbers.dtype.newbyteorder(">")).view(np.uint8)
        return data, numbers.itemsize * np.arange(len(numbers) + 1)
    data, bounds = _encoded(values.flatten())
    counts = _numbers(values.value_lengths())
    return _prefixed(counts.astype(">u4"), data, bounds[np.concatenate([[0], np.cumsum(counts)])])


def _fill(branch: Branch, values: pa.Array) -> None:
    if _is_list(values.type):
        data, bounds = _encoded(values)
        data, bounds = _prefixed(vector_headers(np.diff(bounds)), data, bounds)
        branch.baskets.add_objects(data.tobytes(), bounds[:-1])
    elif isinstance(branch.holds, Class):
        texts = [text(value or "") for value in values.cast(pa.string()).to_pylist()]
        branch.baskets.add_objects(b"".join(texts), np.cumsum([0, *map(len, texts)])[:-1])
    else:
        branch.baskets.add_numbers(_numbers(values))


class TableWriter:
    def __init__(self, path: Path, name: str, no_rows: pa.Table) -> None:
        notes = sorted((key.decode(), note.decode()) for key, note in (no_rows.schema.metadata or {}).items())
        self._tree = TreeFile(path, name, notes)
        self._tree.branches = [Branch(self._tree.baskets(each.name), _holds(each.type)) for each in no_rows.schema]

    def append(self, rows: pa.Table) -> None:
        for batch in rows.to_batches(max(1, len(rows) * _BYTES_AT_A_TIME // max(rows.nbytes, 1))):
            for branch, values in zip(self._tree.branches, batch.columns, strict=True):
                _fill(branch, values)
        self._tree.entries += len(rows)

    def close(self) -> None:
        self._tree.close()
