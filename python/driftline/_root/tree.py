"""A file with one TTree, and notes beside it."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from driftline._root.baskets import Baskets
from driftline._root.branches import Branch, no_io_features
from driftline._root.classes import Description, described
from driftline._root.objects import Stream
from driftline._root.records import Label, RecordFile


class TreeFile:
    def __init__(self, path: Path, name: str, notes: Iterable[tuple[str, str]]) -> None:
        """The name may start with a folder."""
        self.branches: list[Branch] = []
        self.entries = 0
        self._file = RecordFile(path)
        folder, _, self._name = name.rpartition("/")
        self._folder = self._file.add_folder(folder) if folder else self._file.top
        for key, note in notes:
            stream = partial(Stream.tnamed, name=key, title=note)
            self._file.add_object(self._file.top, Label("TNamed", key), stream)

    def baskets(self, branch: str) -> Baskets:
        return Baskets(self._file, self._name, branch)

    def close(self, *classes: Description) -> None:
        for branch in self._with_members():
            branch.baskets.flush()
        self._file.add_object(self._folder, Label("TTree", self._name), self._stream)
        self._file.close(described(*classes))

    def _with_members(self) -> list[Branch]:
        return [each for branch in self.branches for each in (branch, *branch.members)]

    def _stream(self, out: Stream) -> None:
        branches = self._with_members()
        plain = sum(branch.baskets.plain_bytes for branch in branches)
        stored = sum(branch.baskets.stored_bytes for branch in branches)
        with out.members(20):
            out.tnamed(self._name, "")
            # ROOT's defaults for lines, fills and markers.
            out.plain(2, "hhh", 602, 1, 1)
            out.plain(2, "hh", 0, 1001)
            out.plain(2, "hhf", 1, 1, 1)
            out.numbers("5q", self.entries, plain, stored, 0, 0)
            # Its defaults from fWeight to fEstimate, and no ranges of clusters.
            out.numbers("d5i6q??", 1, 0, 25, 0, 1000, 0, 10**12, 10**12, 0, 0, -30_000_000, 10**6, False, False)
            no_io_features(out)
            out.tobjarray(self.branches)
            out.tobjarray([branch.leaf for branch in branches])
            out.numbers("7I", *[0] * 7)  # No aliases, indices, friends, user's notes or references.
