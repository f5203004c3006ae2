"""A small toy event, and the other formats made from it without the product's readers."""

import numpy as np
import pandas as pd
import pyarrow as pa

from driftline import silicon
from support import SHARED

SILICON = SHARED / "silicon"
MODULE = ["volume_id", "layer_id", "module_id"]
FRAME = ["cx", "cy", "cz", *(f"rot_{world}{local}" for world in "xyz" for local in "uvw")]

MODULES = silicon.read_geometry("builtin").to_pandas()
EVENTS = silicon.simulate(events=2, pileup=3)


def hits_of(event):
    return event.hits.to_pandas()[["hit_id", "x", "y", "z", *MODULE]]


def geometry_ids(table):
    volume, layer, module = (table[name].to_numpy(np.int64) for name in MODULE)
    return volume << 56 | layer << 36 | module << 8


def on_modules(event):
    """With their modules' columns, and their local u and v."""
    hits = event.hits.to_pandas().merge(MODULES, how="left")
    local = {k: sum((hits[axis] - hits[f"c{axis}"]) * hits[f"rot_{axis}{k}"] for axis in "xyz") for k in "uv"}
    return hits.assign(**local)


def cells_of(event):
    """The two far corners of each cluster, as TrackML counts channels."""
    hits = on_modules(event)
    half_u = np.maximum(hits.module_minhu, hits.module_maxhu)
    first_u = ((hits.u + half_u) / hits.pitch_u - hits.size_u / 2).round().astype(int)
    first_v = ((hits.v + hits.module_hv) / hits.pitch_v - hits.size_v / 2).round().astype(int)
    corners = [(first_u, first_v), (first_u + hits.size_u - 1, first_v + hits.size_v - 1)]
    return pd.concat([pd.DataFrame({"hit_id": hits.hit_id, "ch0": u, "ch1": v, "value": 1}) for u, v in corners])


def acts_surfaces():
    """After a layer, which is a cylinder. Unused parameters and the pitch are -1."""
    low, high, length = MODULES.module_minhu, MODULES.module_maxhu, MODULES.module_hv
    rectangle = low == high
    bounds = np.where(rectangle, [-high, -length, high, length], [low, high, length, 0 * length])
    table = MODULES[[*MODULE, *FRAME, "module_t"]].assign(
        bounds_type=np.where(rectangle, 6, 7),
        **{f"bound_param{i}": bounds[i] for i in range(4)},
        pitch_u=-1,
        pitch_v=-1,
    )
    layer = table[:1].assign(module_id=0, cx=0, cy=0, bounds_type=1, module_t=-1)
    table = pd.concat([layer, table], ignore_index=True)
    return table.assign(geometry_id=geometry_ids(table))


def acts_measurements(event):
    """ACTS writes local_key as a raw byte."""
    hits = on_modules(event)
    columns = {"measurement_id": hits.hit_id, "geometry_id": geometry_ids(hits), "local_key": "\x06"}
    columns |= {"local0": hits.u, "local1": hits.v, "var_local0": 0.25, "var_local1": 4.0}
    return pd.DataFrame(columns | {f"global_{axis}": hits[axis] for axis in "xyz"})


def rows_of_lists(tables, numbers, types):
    """As ColliderML stores events."""
    lists = {name: pa.array([table[name].to_numpy() for table in tables], pa.list_(types[name])) for name in types}
    return pa.table({"event_id": pa.array(numbers, pa.uint32()), **lists})


def read_one(hits, geometry="builtin", **options):
    (event,) = silicon.read_events(hits, geometry, **options)
    return event


def assert_same(event, expected, columns):
    for name in columns:
        np.testing.assert_array_equal(event[name], expected[name], err_msg=name)
