"""Gives finished events the hits of a worse outer tracker, whose modules are moved or dead.

    python -m validation.degrade_detector in.parquet --misalignment 0.01 --dead-modules 0.03 --seed 1 --output FILE

A module's fate depends only on the seed and its id, so it is the same in every event. Seeds and truth stay as they are.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from validation.arrays import Floats
from validation.command import new_parser, require_distinct, run
from validation.event_files import OUTER_HIT_TYPE, Branches, read_branches, write_events
from validation.tracker.sensors import SENSOR_BITS

POSITION = ["ph2_x", "ph2_y", "ph2_z"]


@cache
def draws(seed: int, module: int) -> Floats:
    """A normal number for each axis, and a uniform one."""
    rng = np.random.default_rng([seed, module])
    return np.append(rng.standard_normal(3), rng.random())


def degraded(event: dict[str, pa.Array], seed: int, misalignment: float, dead_share: float) -> Branches:
    if OUTER_HIT_TYPE in event["see_hitType"].flatten().to_numpy():
        raise ValueError("the seeds hold outer hits, which this would move or remove under them")
    modules, module_of = np.unique(event["ph2_detId"].to_numpy().astype(np.int64) & ~SENSOR_BITS, return_inverse=True)
    *shifts, luck = np.array([draws(seed, module) for module in modules.tolist()]).reshape(-1, 4)[module_of].T
    moved = {
        name: pa.array(event[name].to_numpy() + (misalignment * shift).astype(np.float32))
        for name, shift in zip(POSITION, shifts, strict=True)
    }
    alive = pa.array(luck >= dead_share)
    return {name: v.filter(alive) if name.startswith("ph2_") else v for name, v in (event | moved).items()}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("events", type=Path, help="Parquet")
    parser.add_argument("--misalignment", type=float, default=0.0, help="a module's shift on each axis: sigma in cm")
    parser.add_argument("--dead-modules", type=float, default=0.0, help="the share that give no hits")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--output", type=Path, required=True, help="the Parquet file to write")
    options = parser.parse_args()
    if min(options.misalignment, options.seed) < 0 or not 0 <= options.dead_modules <= 1:
        parser.error("--misalignment and --seed must not be negative, and --dead-modules must lie in [0, 1]")
    require_distinct(options.output, options.events)
    events = read_branches(options.events, ["ph2_detId", *POSITION, "see_hitType"])
    write_events(
        (degraded(e, options.seed, options.misalignment, options.dead_modules) for e in events), options.output
    )


if __name__ == "__main__":
    run(main)
