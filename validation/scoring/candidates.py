"""Candidates, the guards on them, and the particles that they match."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from validation.command import open_parquet
from validation.event_files import OUTER_HIT_TYPE
from validation.scoring.events import Event, read_events

COLUMNS = ["event", "type", "seed", "hits", "pt", "eta", "phi"]
MIN_OUTER_SENSORS = {"pT5": 10, "pT3": 6, "T5": 10, "T4": 8, "pLS": 0}
SEED_ITERATIONS = (4, 22)
SEED_HITS = 4
MATCH_FRACTION = 0.75


@dataclass
class Candidate:
    row: int  # in its file
    type: str
    seed: int
    hits: list[int]
    pt: float
    eta: float
    phi: float


def events_with_candidates(events: Path, candidates: Path) -> Iterator[tuple[Event, list[Candidate]]]:
    by_event = defaultdict(list)
    for row, values in enumerate(open_parquet(candidates, COLUMNS).read(COLUMNS).to_pylist()):
        if None in values.values() or None in values["hits"]:
            raise ValueError(f"{candidates}, row {row}: a value is null")
        entry = values.pop("event")
        by_event[entry].append(Candidate(row, **values))
    for entry, event in enumerate(read_events(events)):
        yield event, by_event.pop(entry, [])
    if by_event:
        raise ValueError(f"{candidates} names events that {events} does not hold: {sorted(by_event)[:5]}")


def is_valid(event: Event, candidate: Candidate) -> bool:
    det_id, iteration = event.flat["ph2_detId"], event.flat["see_algo"]
    if candidate.type not in MIN_OUTER_SENSORS or not math.isfinite(candidate.pt + candidate.eta + candidate.phi):
        return False
    if not all(0 <= hit < len(det_id) for hit in candidate.hits):
        return False
    if len({det_id[hit] for hit in candidate.hits}) < MIN_OUTER_SENSORS[candidate.type]:
        return False
    if candidate.type in ("T5", "T4"):
        return candidate.seed == -1
    if not 0 <= candidate.seed < len(iteration) or iteration[candidate.seed] not in SEED_ITERATIONS:
        return False
    if candidate.type == "pLS":
        return not candidate.hits and len(event.nested["see_hitIdx"][candidate.seed]) >= SEED_HITS
    return True


def match(event: Event, candidate: Candidate) -> tuple[dict[int, int], int]:
    """The particles that a valid candidate matches, each with its number of hits, and the candidate's length."""
    hits = {("ph2_simHitIdx", hit) for hit in candidate.hits}
    if candidate.seed >= 0:
        indices, types = (event.nested[name][candidate.seed][:SEED_HITS] for name in ("see_hitIdx", "see_hitType"))
        for hit, kind in zip(indices, types, strict=True):
            hits.add(("ph2_simHitIdx" if kind == OUTER_HIT_TYPE else "pix_simHitIdx", hit))
    owner = event.flat["simhit_simTrkIdx"]
    votes: Counter[int] = Counter()
    for links, hit in hits:
        votes.update({int(owner[sim_hit]) for sim_hit in event.nested[links][hit]})
    return {sim: n for sim, n in votes.items() if sim >= 0 and n > MATCH_FRACTION * len(hits)}, len(hits)


def is_close(event: Event, candidate: Candidate, sim: int) -> bool:
    """Within 30% in pt (or 0.02/GeV in 1/pt), 0.3 in eta and 0.5 in phi, which is wide enough for a T5."""
    pt, eta, phi = (float(event.flat[name][sim]) for name in ("sim_pt", "sim_eta", "sim_phi"))
    close_pt = candidate.pt > 0 and (abs(candidate.pt / pt - 1) < 0.3 or abs(1 / candidate.pt - 1 / pt) < 0.02)
    return close_pt and abs(candidate.eta - eta) < 0.3 and abs(math.remainder(candidate.phi - phi, math.tau)) < 0.5
