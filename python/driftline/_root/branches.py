"""The members of TBranch, TBranchElement and their leaves."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from driftline._root.baskets import Baskets
from driftline._root.classes import COUNTED_CHARS, COUNTER, Class
from driftline._root.objects import Stream
from driftline._root.records import COMPRESSION

# By NumPy's code: the letter of the leaf's class, and the type in a vector's name.
_NUMBERS = {
    "b1": ("O", "bool"),
    "i1": ("B", "char"),
    "i2": ("S", "short"),
    "i4": ("I", "int"),
    "i8": ("L", "long"),
    "f4": ("F", "float"),
    "f8": ("D", "double"),
}
STD_STRING = Class("string", 2, 1852773892)


def _number(dtype: np.dtype[Any]) -> tuple[str, str]:
    letter, name = _NUMBERS[f"{dtype.kind.replace('u', 'i')}{dtype.itemsize}"]
    return (letter.lower(), f"unsigned {name}") if dtype.kind == "u" else (letter, name)


def std_vector(dtype: np.dtype[Any], nested: bool = False) -> Class:
    name = f"vector<{_number(dtype)[1]}>"
    name = f"vector<{name} >" if nested else name
    return Class(name, 6, sum(byte * 3**place for place, byte in enumerate(reversed(name.encode()))) % 2**32)


def no_io_features(out: Stream) -> None:
    out.plain(0, "IB", 0x1AA12F10, 0)  # A class without a version gives its checksum.


@dataclass(eq=False)
class Branch:
    baskets: Baskets
    holds: np.dtype[Any] | Class
    members: list["Branch"] = field(default_factory=list)
    """Of a split object."""

    # Of such a member: its place in the class, the code of its type, the branch that counts it, a counter's maximum.
    place: int = -1
    code: int = -1
    counter: "Branch | None" = None
    maximum: int = 0

    def __post_init__(self) -> None:
        self.leaf = Leaf(self)

    @property
    def class_name(self) -> str:
        return "TBranchElement" if isinstance(self.holds, Class) else "TBranch"

    @property
    def identity(self) -> int:
        return -2 if self.members else self.place

    @property
    def leaf_title(self) -> str:
        return self.baskets.name + (f"[{self.counter.baskets.name}]" if self.counter else "")

    def stream(self, out: Stream) -> None:
        if not isinstance(self.holds, Class):
            self._stream_tbranch(out, f"{self.leaf_title}/{_number(self.holds)[0]}", 0)
            return
        with out.members(10):
            self._stream_tbranch(out, self.leaf_title, 0 if self.holds == STD_STRING else 99 - (self.place >= 0))
            out.texts(self.holds.name, self.holds.name if self.place >= 0 else "", "")
            kind = -1 if self.holds == STD_STRING else 0
            out.numbers("Ih4i", self.holds.checksum, self.holds.version, self.identity, kind, self.code, self.maximum)
            out.pointer(self.counter)
            out.pointer(None)

    def _stream_tbranch(self, out: Stream, title: str, split_level: int) -> None:
        baskets, count = self.baskets, len(self.baskets.records)
        entries = (self.members[0].baskets if self.members else baskets).firsts[-1]
        has_offsets = isinstance(self.holds, Class) and self.code != COUNTER
        with out.members(13):
            out.tnamed(baskets.name, title)
            out.plain(2, "hh", 0, 1001)
            out.numbers("4iq", COMPRESSION, baskets.usual_bytes, 1000 * has_offsets, count, baskets.firsts[-1])
            no_io_features(out)
            out.numbers("3i4q", 0, count + 1, split_level, entries, 0, baskets.plain_bytes, baskets.stored_bytes)
            for items in (self.members, [self.leaf], []):
                out.tobjarray(items)
            out.numbers(f"?{count + 1}i", True, *(record.size for record in baskets.records), 0)
            out.numbers(f"?{count + 1}q", True, *baskets.firsts)
            out.numbers(f"?{count + 1}q", True, *(record.position for record in baskets.records), 0)
            out.texts("")


@dataclass(eq=False)
class Leaf:
    branch: Branch

    @property
    def class_name(self) -> str:
        holds = self.branch.holds
        return "TLeafElement" if isinstance(holds, Class) else f"TLeaf{_number(holds)[0].upper()}"

    def stream(self, out: Stream) -> None:
        branch, holds = self.branch, self.branch.holds
        size = int(branch.code == COUNTED_CHARS) if isinstance(holds, Class) else holds.itemsize
        is_unsigned = not isinstance(holds, Class) and holds.kind == "u"
        with out.members(1):
            with out.members(2):
                out.tnamed(branch.baskets.name, branch.leaf_title)
                out.numbers("3i??", 1, size, 0, branch.code == COUNTER, is_unsigned)
                out.pointer(branch.counter.leaf if branch.counter else None)
            if isinstance(holds, Class):
                out.numbers("ii", branch.identity, branch.code)
            else:
                out.data += bytes(2 * size)  # The least and the greatest value, which only a counter needs.
