"""The branches of O2's tpc-native-clusters.root. The extension fills their buffers."""

from pathlib import Path

import numpy as np

from driftline._root.branches import Branch, std_vector
from driftline._root.classes import COUNTED_CHARS, COUNTER, Class, Description, Member
from driftline._root.tables import vector_headers
from driftline._root.tree import TreeFile

_PARTS = 10
_VIEW = Class("o2::dataformats::IOMCTruthContainerView", 1, 793761592)
_LABELS = Description(
    _VIEW,
    [
        *(Member(name, COUNTER, "int") for name in ("N1", "N2")),
        *(
            Member(f"part{part}", COUNTED_CHARS, "const char*", _VIEW, "N1" if part < _PARTS else "N2")
            for part in range(1, _PARTS + 1)
        ),
    ],
)


def _label_branch(tree: TreeFile, name: str) -> Branch:
    members: dict[str, Branch] = {}
    for place, member in enumerate(_LABELS.members):
        baskets = tree.baskets(member.name)
        members[member.name] = Branch(baskets, _VIEW, [], place, member.code, members.get(member.counter))
    return Branch(tree.baskets(name), _VIEW, list(members.values()))


def _fill_labels(branch: Branch, flat: bytes) -> None:
    usual = len(flat) // _PARTS
    for counter, size in zip(branch.members[:2], (usual, usual + len(flat) % _PARTS), strict=True):
        counter.baskets.add_numbers(np.array([size], np.int32))
        counter.maximum = max(counter.maximum, size)
    for place, member in enumerate(branch.members[2:]):
        part = flat[place * usual : (place + 1) * usual if place + 1 < _PARTS else None]
        member.baskets.add_object(bytes([bool(part)]) + part)  # The first byte says whether an array follows.


class ClusterWriter:
    def __init__(self, path: Path, suffixes: list[str], labels: bool, notes: list[tuple[str, str]]) -> None:
        tree = self._tree = TreeFile(path, "tpcrec", notes)
        self._classes = [_LABELS] if labels else []
        self._sets = [
            [
                Branch(tree.baskets(f"TPCClusterNative{suffix}Size"), np.dtype(np.uint32)),
                Branch(tree.baskets(f"TPCClusterNative{suffix}"), std_vector(np.dtype(np.int8))),
                *([_label_branch(tree, f"TPCClusterNativeMCTruth{suffix}")] if labels else []),
            ]
            for suffix in suffixes
        ]
        tree.branches = [branch for branches in self._sets for branch in branches]

    def fill(self, index: int, clusters: bytes, labels: bytes) -> None:
        size, buffer, *label_branches = self._sets[index]
        size.baskets.add_numbers(np.array([len(clusters)], np.uint32))
        header = vector_headers(np.array([4 + len(clusters)])).tobytes()
        buffer.baskets.add_object(header + len(clusters).to_bytes(4, "big") + clusters)
        for branch in label_branches:
            _fill_labels(branch, labels)

    def end_entry(self) -> None:
        self._tree.entries += 1

    def close(self) -> None:
        self._tree.close(*self._classes)
