"""ROOT's serialisation of objects: big-endian numbers, each class's members behind a count of bytes and a version."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

COUNT_FLAG = 1 << 30
_NEW_CLASS = 0xFFFFFFFF
_ON_THE_HEAP = 0x03000000


def text(value: str) -> bytes:
    data = value.encode()
    return (bytes([len(data)]) if len(data) < 255 else struct.pack(">BI", 255, len(data))) + data


class Streamable(Protocol):
    @property
    def class_name(self) -> str: ...
    def stream(self, out: "Stream") -> None: ...


class Stream:
    """The data of one record. Pointers count from the start of its key."""

    def __init__(self, key_bytes: int) -> None:
        self.data = bytearray()
        self._key_bytes = key_bytes
        self._places: dict[int, int] = {}

    def numbers(self, layout: str, *values: float) -> None:
        self.data += struct.pack(">" + layout, *values)

    def texts(self, *values: str) -> None:
        self.data += b"".join(map(text, values))

    @contextmanager
    def _counted(self) -> Iterator[None]:
        start = len(self.data)
        self.numbers("I", 0)
        yield
        struct.pack_into(">I", self.data, start, COUNT_FLAG | (len(self.data) - start - 4))

    @contextmanager
    def members(self, version: int) -> Iterator[None]:
        with self._counted():
            self.numbers("h", version)
            yield

    def plain(self, version: int, layout: str, *values: float) -> None:
        """A class that holds only numbers."""
        with self.members(version):
            self.numbers(layout, *values)

    def tobject(self) -> None:
        self.numbers("hII", 1, 0, _ON_THE_HEAP)

    def tnamed(self, name: str, title: str) -> None:
        with self.members(1):
            self.tobject()
            self.texts(name, title)

    def new(self, class_name: str, stream: Callable[["Stream"], None]) -> None:
        """A pointer to an object that nothing else points to."""
        with self._counted():
            self.numbers("I", _NEW_CLASS)
            self.data += class_name.encode() + b"\0"
            stream(self)

    def pointer(self, target: Streamable | None) -> None:
        """The first pointer to an object holds it, and later ones its place plus 2."""
        if target is None:
            self.numbers("I", 0)
        elif id(target) in self._places:
            self.numbers("I", self._places[id(target)])
        else:
            self._places[id(target)] = self._key_bytes + len(self.data) + 2
            self.new(target.class_name, target.stream)

    def tobjarray(self, items: Sequence[Streamable]) -> None:
        with self.members(3):
            self.tobject()
            self.texts("")
            self.numbers("ii", len(items), 0)
            for item in items:
                self.pointer(item)
