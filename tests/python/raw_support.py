"""ALICE's raw files, put together from our encoder's pages as O2's source lays them out."""

import struct

import pyarrow.compute as pc

from driftline import tpc

PAGE = 8192
TIME_FRAME_BIT = 1 << 11


def frame_digits(seed):
    table = tpc.simulate(sectors=[2, 30], occupancy=0.005, time_bins=500, seed=seed).digits
    return table.filter(pc.field("row").isin(range(0, 152, 5)))


def pages_of(digits, folder, first_orbit, *, marked=True, page_format="link_dense"):
    path = folder / "encoded.zs"
    channel_map = "stand-in" if page_format.startswith("link") else None
    tpc.encode(digits, path, format=page_format, channel_map=channel_map, first_orbit=first_orbit)
    content = path.read_bytes()
    path.unlink()
    pages = [bytearray(content[start : start + PAGE]) for start in range(0, len(content), PAGE)]
    for page in pages:
        page[5] = 3
        if marked and struct.unpack_from("<I", page, 20)[0] == first_orbit:
            struct.pack_into("<I", page, 32, TIME_FRAME_BIT | 3)
    return pages


def sector_of(page):
    return (struct.unpack_from("<H", page, 2)[0] >> 7) // 10


def other_page(front_end, detector_field, *, source=3, size=200):
    page = bytearray(b"\x07\x40" * (size // 2))
    page[2:64] = bytes(62)
    struct.pack_into("<HBBHHH", page, 2, front_end, 0, source, 0, size, size)
    struct.pack_into("<I", page, 48, detector_field)
    return page


# Another detector's with the TPC's numbers, the two current monitors', and samples without zero suppression.
OTHER_TRAFFIC = [
    other_page(20 << 7 | 22, 2, source=32),
    other_page(46208, 4),
    other_page(20 << 7 | 20, 3, size=9000),
    other_page(20 << 7 | 15, 1),
]


def block(origin, description, payload, first_orbit=0xFFFFFFFF, *, stacked=False):
    base = struct.pack("<4sIII8s8s", b"O2O2", 96, stacked, 3, b"DataHead", b"NONE")
    rest = struct.pack("<16s4sI8sIIQIII4x", description, origin, 1, b"NONE", 0, 0, len(payload), first_orbit, 0, 0)
    second = struct.pack("<4sIII8s8s24x", b"O2O2", 56, 0, 1, b"DataFlow", b"NONE") if stacked else b""
    return base + rest + second + bytes(payload)


def time_frame(pages, first_orbit):
    """A payload for each few pages, the last without its padding."""
    body = block(b"FLP", b"FILE_STF_INDEX", bytes(48)) + block(b"ITS", b"RAWDATA", b"not a page", first_orbit)
    for start in range(0, len(pages), 3):
        *full, last = pages[start : start + 3]
        payload = b"".join(full) + last[: struct.unpack_from("<H", last, 10)[0]]
        body += block(b"TPC", b"RAWDATA", payload, first_orbit, stacked=start % 2 == 1)
    return block(b"FLP", b"FILE_STF_META", struct.pack("<3Q", 1, 120 + len(body), 0)) + body
