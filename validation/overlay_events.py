"""Lays all the events of a file over each other, to make one of greater density. It has hits and seeds, but no truth.

python -m validation.overlay_events two.parquet --output one.parquet
"""

from pathlib import Path

import numpy as np
import pyarrow as pa

from validation.command import new_parser, require_distinct, run
from validation.event_files import OUTER_HIT_TYPE, Branches, read_branches, write_events


def overlaid(events: list[dict[str, pa.Array]]) -> Branches:
    outer_hits = pixel_hits = 0
    for event in events:
        hits = event["see_hitIdx"].flatten().to_numpy()
        outer = event["see_hitType"].flatten().to_numpy() == OUTER_HIT_TYPE
        offsets = np.append(0, np.cumsum(event["see_hitIdx"].value_lengths())).astype(np.int32)
        renumbered = (hits + np.where(outer, outer_hits, pixel_hits)).astype(np.int32)
        event["see_hitIdx"] = pa.ListArray.from_arrays(offsets, renumbered)
        outer_hits += len(event["ph2_detId"])
        pixel_hits += max(len(event.get("pix_x", [])), int(hits[~outer].max(initial=-1)) + 1)
    names = [name for name in events[0] if name.startswith(("ph2_", "see_", "pix_")) and "simHit" not in name]
    return {name: pa.concat_arrays([event[name] for event in events]) for name in names}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("events", type=Path, help="Parquet")
    parser.add_argument("--output", type=Path, required=True, help="the Parquet file to write")
    options = parser.parse_args()
    require_distinct(options.output, options.events)
    events = list(read_branches(options.events, ["ph2_detId", "see_hitIdx", "see_hitType"]))
    write_events([overlaid(events)] if events else [], options.output)


if __name__ == "__main__":
    run(main)
