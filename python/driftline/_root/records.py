"""A ROOT file is a header and a chain of records, each a key and its data. All positions here take 64 bits."""

import struct
import uuid
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from driftline._root.objects import Stream, text

COMPRESSION = 101  # zlib, whose checksums every reader tests, at level 1.
_FIRST_RECORD = 100
_ROOT_VERSION = 1_062_400  # 6.24, with 64-bit positions.
_DATE = 1 << 22 | 1 << 17  # ROOT's epoch.
_LARGEST_BLOCK = 0xFFFFFF
_KEY = struct.Struct(">ihiIhhqq")
_FOLDER = struct.Struct(">hIIiiqqqh16s")


class Label(NamedTuple):
    class_name: str
    name: str
    title: str = ""

    def encoded(self) -> bytes:
        return b"".join(map(text, self))

    @property
    def key_bytes(self) -> int:
        return _KEY.size + len(self.encoded())


class Record(NamedTuple):
    position: int
    size: int
    key: bytes


@dataclass
class Folder:
    label: Label
    record: Record
    parent: int
    keys: list[bytes] = field(default_factory=list)


def _packed(data: bytes) -> bytes:
    """Readers tell packed data by its being shorter."""
    blocks = []
    for start in range(0, len(data), _LARGEST_BLOCK):
        plain = data[start : start + _LARGEST_BLOCK]
        block = zlib.compress(plain, COMPRESSION % 100)
        if len(block) > _LARGEST_BLOCK:
            return data
        blocks += [b"ZL\x08", len(block).to_bytes(3, "little"), len(plain).to_bytes(3, "little"), block]
    return b"".join(blocks) if sum(map(len, blocks)) < len(data) else data


class RecordFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._end = _FIRST_RECORD
        path.write_bytes(b"")
        label = Label("TFile", "driftline.root")
        names = text(label.name) + text(label.title)
        self._name_bytes = label.key_bytes + len(names)
        self.top = Folder(label, self.append(label, names + bytes(_FOLDER.size), 0, pack=False), 0)
        self._folders = [self.top]

    def _write(self, position: int, *parts: bytes) -> None:
        # Nothing stays open, since the extension may drop a writer at any time.
        with self._path.open("r+b") as file:
            file.seek(position)
            file.writelines(parts)

    def append(
        self, label: Label, data: bytes, folder: int = _FIRST_RECORD, *, pack: bool = True, more_key: bytes = b""
    ) -> Record:
        stored = _packed(data) if pack else data
        key_bytes = label.key_bytes + len(more_key)
        size = key_bytes + len(stored)
        key = _KEY.pack(size, 1004, len(data), _DATE, key_bytes, 1, self._end, folder) + label.encoded() + more_key
        self._write(self._end, key, stored)
        self._end += size
        return Record(self._end - size, size, key)

    def add_folder(self, name: str) -> Folder:
        label = Label("TDirectory", name, name)
        folder = Folder(label, self.append(label, bytes(_FOLDER.size), pack=False), _FIRST_RECORD)
        self.top.keys.append(folder.record.key)
        self._folders.append(folder)
        return folder

    def add_object(self, folder: Folder, label: Label, stream: Callable[[Stream], None]) -> None:
        out = Stream(label.key_bytes)
        stream(out)
        folder.keys.append(self.append(label, bytes(out.data), folder.record.position).key)

    def close(self, class_descriptions: bytes) -> None:
        identity = uuid.uuid4().bytes
        for folder in self._folders:
            start, size, _ = folder.record
            listing = struct.pack(">i", len(folder.keys)) + b"".join(folder.keys)
            keys = self.append(folder.label, listing, start, pack=False)
            name_bytes = size - _FOLDER.size
            fields = (1005, _DATE, _DATE, keys.size, name_bytes, start, folder.parent, keys.position, 1, identity)
            self._write(start + name_bytes, _FOLDER.pack(*fields))
        classes = self.append(Label("TList", "StreamerInfo", "Doubly linked list"), class_descriptions)
        # The list of free space has one range, from the end of the file.
        free_range = struct.Struct(">hqq")
        end = self._end + self.top.label.key_bytes + free_range.size
        free = self.append(self.top.label, free_range.pack(1001, end, end + 2_000_000_000), pack=False)
        self._write(
            0,
            struct.pack(">4siiqqii", b"root", _ROOT_VERSION, _FIRST_RECORD, end, free.position, free.size, 1),
            struct.pack(">iBiqih16s", self._name_bytes, 8, COMPRESSION, classes.position, classes.size, 1, identity),
        )
