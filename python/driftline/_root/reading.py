"""Tables and O2's trees, as the extension asks for them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import awkward
import pyarrow as pa
import uproot

from driftline._native import InputError
from driftline._ntuple import cause_of

_TREES = ("TTree", "TNtuple", "TNtupleD")
_RNTUPLE = "ROOT::RNTuple"
_BYTES_AHEAD = 1 << 20
_MEMBER_TYPES = {"uint8_t[]": "UChar_t", "uint16_t[]": "UShort_t", "int32_t[]": "Int_t", "float[]": "Float_t"}


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # Each of uproot's decompressors has errors of its own.
        raise InputError(cause_of(error)) from error


class _File:
    def __init__(self, path: Path) -> None:
        # uproot would take parts of a name for a protocol or an object.
        self._stream = path.open("rb")
        self.top = uproot.open(self._stream, array_cache=None, use_threads=False)
        if self.top.file.fEND > path.stat().st_size:
            raise InputError("the file is damaged: it is cut short or was never closed")

    def __del__(self) -> None:
        if hasattr(self, "_stream"):
            self._stream.close()

    def only_table(self) -> str:
        """A table in a TTree may have RNTuples beside it."""
        kinds = self.top.classnames(recursive=False, cycle=False)
        names = [name for name in kinds if kinds[name] in _TREES] or [name for name in kinds if kinds[name] == _RNTUPLE]
        if len(names) != 1:
            raise InputError(f"a table needs one tree at the top of the file, not {len(names)}")
        return str(names[0])

    def table(self, name: str) -> Any:  # noqa: ANN401
        if self.top.classnames(cycle=False).get(name) not in (*_TREES, _RNTUPLE):
            raise InputError(f"there is no tree {name}; it holds something else, or the file is damaged")
        return self.top[name]


@_refusing()
def contents(path: Path) -> list[str]:
    file = _File(path)
    return list(file.top.keys(recursive=False, cycle=False))


class Columns:
    """Of a TTree or an RNTuple. Without a name it is the file's only one."""

    @_refusing()
    def __init__(self, path: Path, name: str) -> None:
        self._file = _File(path)
        self._table = self._file.table(name or self._file.only_table())

    @_refusing()
    def rows(self) -> int:
        return int(self._table.num_entries)

    @_refusing()
    def names(self) -> list[str]:
        return list(self._table.keys(recursive=False))

    @_refusing()
    def read(self, name: str, first: int, rows: int) -> pa.Table:
        """These rows and more, up to the end of a basket or a cluster, so that none is unpacked often."""
        column = self._table[name]
        if isinstance(self._table, uproot.TTree):
            ends = column.entry_offsets
            wanted = max(rows, self.rows() * _BYTES_AHEAD // max(column.uncompressed_bytes, 1))
        else:
            ends = [0, *(each.num_first_entry + each.num_entries for each in self._table.cluster_summaries)]
            wanted = rows
        stop = ends[min(bisect_left(ends, first + wanted), len(ends) - 1)]
        values = column.array(entry_start=first, entry_stop=stop)
        if len(values) < rows:
            raise InputError(f"the file is damaged: the branch {name} has only {first + len(values)} entries")
        return pa.table({name: awkward.to_arrow(values, extensionarray=False, list_to32=True, string_to32=True)})


class StoredTree:
    """The bytes that a TTree's branches store. An empty member means the branch itself."""

    @_refusing()
    def __init__(self, path: Path, name: str) -> None:
        self._file = _File(path)
        self._tree = self._file.table(name)
        if not isinstance(self._tree, uproot.TTree):
            raise InputError(f"{name} is an RNTuple, where O2 writes a TTree")
        self._branches = {(branch.name, ""): branch for branch in self._tree.branches}
        for branch in self._tree.branches:
            self._branches |= {(branch.name, each.name.rpartition(".")[2]): each for each in branch.branches}

    def entries(self) -> int:
        return int(self._tree.num_entries)

    def has(self, branch: str, member: str) -> bool:
        return (branch, member) in self._branches

    @_refusing()
    def type_of(self, branch: str, member: str) -> str:
        found = self._branches[branch, member]
        return _MEMBER_TYPES.get(found.typename, "") if member else str(found.all_members.get("fClassName", ""))

    @_refusing()
    def read(self, branch: str, member: str, entry: int) -> bytes:
        found = self._branches[branch, member]
        if entry >= found.num_entries:
            raise InputError(f"the branch {found.name} has only {found.num_entries} entries")
        number = bisect_right(found.entry_offsets, entry) - 1
        basket = found.basket(number)
        place = entry - found.entry_offsets[number]
        return bytes(basket.data[basket.byte_offsets[place] : basket.byte_offsets[place + 1]])
