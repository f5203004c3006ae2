"""A branch's entries, gathered into records."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driftline._root.records import Label, Record, RecordFile

_HEADER = struct.Struct(">h4ib")


class Baskets:
    usual_bytes = 1 << 17

    def __init__(self, file: RecordFile, tree: str, name: str) -> None:
        self.name = name
        self.records: list[Record] = []
        self.firsts = [0]
        """Each basket's first entry, and then the number of entries that have been written."""
        self.plain_bytes = self.stored_bytes = 0
        self._file = file
        self._label = Label("TBasket", name, tree)
        self._data = bytearray()
        self._entries = 0
        self._starts: list[NDArray[Any]] = []

    def add_numbers(self, values: NDArray[Any]) -> None:
        self._add(values.astype(values.dtype.newbyteorder(">")).tobytes(), len(values))

    def add_objects(self, data: bytes, starts: NDArray[Any]) -> None:
        self._starts.append(starts + len(self._data))
        self._add(data, len(starts))

    def add_object(self, data: bytes) -> None:
        self.add_objects(data, np.zeros(1, np.int64))

    def _add(self, data: bytes, entries: int) -> None:
        self._data += data
        self._entries += entries
        if len(self._data) >= self.usual_bytes:
            self.flush()

    def flush(self) -> None:
        if self._entries == 0:
            return
        key_bytes = self._label.key_bytes + _HEADER.size
        end = key_bytes + len(self._data)
        # This field is an entry's size where they are equal, and else the room for their offsets.
        entry_size = len(self._data) // self._entries
        if self._starts:
            entry_size = self._entries + 1
            offsets = np.concatenate([[entry_size], np.concatenate(self._starts) + key_bytes, [0]])
            self._data += offsets.astype(">i4").tobytes()
        header = _HEADER.pack(3, key_bytes + len(self._data), entry_size, self._entries, end, 0)
        self.records.append(self._file.append(self._label, bytes(self._data), more_key=header))
        self.firsts.append(self.firsts[-1] + self._entries)
        self.plain_bytes += key_bytes + len(self._data)
        self.stored_bytes += self.records[-1].size
        self._data, self._entries, self._starts = bytearray(), 0, []
