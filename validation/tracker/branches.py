"""Hits, seeds and truth under the names and types of CMS's trackingNtuple."""

import numpy as np
import pyarrow as pa

from validation.arrays import Floats, Ints
from validation.event_files import Branches
from validation.tracker.clusters import Clusters
from validation.tracker.helix import closest_approach
from validation.tracker.particles import COLLISION, PDG, PROCESS, PX, PY, PZ, X, Y, Z, pt_of
from validation.tracker.seed_fit import CHARGE, ETA_ERROR, PT_ERROR
from validation.tracker.seeds import Seeds
from validation.tracker.sensors import Detector


def nested(offsets: Ints, values: Ints) -> pa.Array:
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values.astype(np.int32))


def floats(prefix: str, **columns: Floats) -> Branches:
    return {prefix + name: values.astype(np.float32) for name, values in columns.items()}


def positions(prefix: str, points: Floats) -> Branches:
    return floats(prefix, x=points[:, X], y=points[:, Y], z=points[:, Z])


def places_in(chosen: Ints, size: int) -> Ints:
    """For each index below `size`, its place among the chosen, or -1."""
    places = np.full(size, -1)
    places[chosen] = np.arange(len(chosen))
    return places


def hit_branches(prefix: str, detector: Detector, clusters: Clusters, sim_hit_of_crossing: Ints) -> Branches:
    links = sim_hit_of_crossing[clusters.crossings]
    return {
        prefix + "detId": detector.det_id[clusters.sensor].astype(np.uint32),
        **positions(prefix, clusters.position),
        prefix + "simHitIdx": nested(np.append(0, np.cumsum(links >= 0))[clusters.offsets], links[links >= 0]),
    }


def seed_branches(seeds: Seeds) -> Branches:
    state, pt = seeds.state, pt_of(seeds.state)
    phi, dxy, dz = closest_approach(state, state[:, CHARGE])
    offsets, hits = np.append(0, np.cumsum((seeds.hits >= 0).sum(axis=1))), seeds.hits[seeds.hits >= 0]
    return {
        **floats("see_", px=pt * np.cos(phi), py=pt * np.sin(phi), pz=state[:, PZ], dxy=dxy, dz=dz),
        **floats("see_", ptErr=state[:, PT_ERROR], etaErr=state[:, ETA_ERROR]),
        **floats("see_stateTrajGlb", X=state[:, X], Y=state[:, Y], Z=state[:, Z]),
        **floats("see_stateTrajGlb", Px=state[:, PX], Py=state[:, PY], Pz=state[:, PZ]),
        "see_q": state[:, CHARGE].astype(np.int32),
        "see_algo": seeds.iteration.astype(np.uint32),
        "see_hitIdx": nested(offsets, hits),
        "see_hitType": nested(offsets, np.zeros_like(hits)),
    }


def truth_branches(rows: Floats, charge: Ints, dxy: Floats, dz: Floats, collision_points: Floats) -> Branches:
    """Vertices come in the order in which they first appear, the collision points first."""
    pt, count = pt_of(rows), len(collision_points)
    points = np.concatenate([np.column_stack([collision_points, np.arange(count)]), rows[:, [X, Y, Z, COLLISION]]])
    _, first, group = np.unique(points, axis=0, return_index=True, return_inverse=True)
    vertex_of, first = np.argsort(np.argsort(first))[group.ravel()], np.sort(first)
    return {
        **floats("sim_", pt=pt, eta=np.arcsinh(rows[:, PZ] / pt), phi=np.arctan2(rows[:, PY], rows[:, PX])),
        **floats("sim_pca_", dxy=dxy, dz=dz),
        "sim_q": charge,
        "sim_pdgId": rows[:, PDG].astype(np.int32),
        "sim_event": rows[:, COLLISION].astype(np.int32),
        "sim_bunchCrossing": np.zeros(len(rows), np.int32),
        "sim_parentVtxIdx": vertex_of[count:].astype(np.int32),
        **positions("simvtx_", points[first]),
        "simvtx_event": points[first, -1].astype(np.int32),
        "simvtx_bunchCrossing": np.zeros(len(first), np.int32),
        "simvtx_processType": np.append(np.zeros(count), rows[:, PROCESS])[first].astype(np.uint32),
    }


def sim_hit_branches(detector: Detector, particle: Ints, sensor: Ints) -> Branches:
    return {"simhit_simTrkIdx": particle.astype(np.int32), "simhit_detId": detector.det_id[sensor].astype(np.uint32)}
