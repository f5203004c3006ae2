"""The descriptions of classes that a file carries, by which a later ROOT reads it and O2 knows its labels."""

from dataclasses import dataclass
from typing import NamedTuple

from uproot.models import TBranch, TLeaf, TTree

from driftline._root.objects import Stream

# ROOT's codes for the types of members.
BASE, SHORT, INT, COUNTER, UNSIGNED, COUNTED_CHARS, POINTER, STRING = 0, 2, 3, 6, 13, 41, 64, 65
_ELEMENTS = {
    BASE: ("TStreamerBase", 3, 0),
    SHORT: ("TStreamerBasicType", 2, 2),
    INT: ("TStreamerBasicType", 2, 4),
    COUNTER: ("TStreamerBasicType", 2, 4),
    UNSIGNED: ("TStreamerBasicType", 2, 4),
    COUNTED_CHARS: ("TStreamerBasicPointer", 2, 1),
    POINTER: ("TStreamerObjectPointer", 2, 8),
    STRING: ("TStreamerString", 2, 24),
}
"""The class that describes such a member, its version, and the member's size."""


class Class(NamedTuple):
    name: str
    version: int
    checksum: int


@dataclass(frozen=True)
class Member:
    name: str
    code: int
    type_name: str
    of: Class | None = None
    """A base class, or the class that holds an array's counter."""
    counter: str = ""

    @property
    def class_name(self) -> str:
        return _ELEMENTS[self.code][0]

    def stream(self, out: Stream) -> None:
        _, version, size = _ELEMENTS[self.code]
        with out.members(version):
            with out.members(4):
                out.tnamed(self.name, self.counter and f"[{self.counter}]")
                base_checksum = self.of.checksum if self.of and self.code == BASE else 0
                out.numbers("4i5I", self.code, size, 0, 0, 0, base_checksum, 0, 0, 0)
                out.texts(self.type_name)
            if self.of:
                out.numbers("i", self.of.version)
                out.texts(*([self.counter, self.of.name] if self.counter else []))


@dataclass(frozen=True)
class Description:
    of: Class
    members: list[Member]
    class_name = "TStreamerInfo"

    def stream(self, out: Stream) -> None:
        with out.members(9):
            out.tnamed(self.of.name, "")
            out.numbers("Ii", self.of.checksum, self.of.version)
            out.new("TObjArray", lambda out: out.tobjarray(self.members))


_BRANCH_ELEMENT = Description(
    Class("TBranchElement", 10, 3880738403),
    [
        Member("TBranch", BASE, "BASE", Class("TBranch", 13, 278366892)),
        *(Member(name, STRING, "TString") for name in ("fClassName", "fParentName", "fClonesName")),
        Member("fCheckSum", UNSIGNED, "unsigned int"),
        Member("fClassVersion", SHORT, "short"),
        *(Member(name, INT, "int") for name in ("fID", "fType", "fStreamerType", "fMaximum")),
        *(Member(name, POINTER, "TBranchElement*") for name in ("fBranchCount", "fBranchCount2")),
    ],
)
_LEAF_ELEMENT = Description(
    Class("TLeafElement", 1, 2689566867),
    [
        Member("TLeaf", BASE, "BASE", Class("TLeaf", 2, 1830715730)),
        *(Member(name, INT, "int") for name in ("fID", "fType")),
    ],
)


def described(*own: Description) -> bytes:
    """A TList. uproot has the entries for the classes that it writes itself."""
    leaves = [getattr(TLeaf, f"Model_TLeaf{letter}_v1") for letter in "OBSILFD"]
    models = [TTree.Model_TTree_v20, TBranch.Model_TBranch_v13, *leaves]
    ready = {name: entry for model in models for _, entry, name, _ in model.class_rawstreamers}
    others = (_BRANCH_ELEMENT, _LEAF_ELEMENT, *own)
    out = Stream(0)
    with out.members(5):
        out.tobject()
        out.texts("")
        out.numbers("i", len(ready) + len(others))
        out.data += b"".join(ready.values())
        for description in others:
            out.pointer(description)
            out.texts("")
    return bytes(out.data)
