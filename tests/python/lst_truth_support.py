"""Matching by LST's definition in plain Python, to hold the product's against."""

from collections import Counter


def particles_of(event, hits, seed=-1):
    """Those that made over 75% of the distinct hits, the best first, each with its share."""
    own = {("ph2", hit) for hit in hits}
    if seed >= 0:
        kinds = ["ph2" if kind == 4 else "pix" for kind in event["see_hitType"][seed]]
        own |= set(list(zip(kinds, event["see_hitIdx"][seed], strict=True))[:4])
    counts = Counter(
        particle
        for kind, hit in own
        for particle in {event["simhit_simTrkIdx"][index] for index in event[f"{kind}_simHitIdx"][hit]}
    )
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [(particle, count / len(own)) for particle, count in ranked if particle >= 0 and count > 0.75 * len(own)]


def flags_of(events, candidates):
    """For each candidate its particle, and whether it is a fake and a duplicate."""
    rows = candidates.select(["event", "hits", "seed"]).to_pylist()
    listed = events.to_pylist()
    matches = [
        [(row["event"], particle) for particle, _ in particles_of(listed[row["event"]], row["hits"], row["seed"])]
        for row in rows
    ]
    finders = Counter(match for own in matches for match in own)
    return {
        "particle": [own[0][1] if own else -1 for own in matches],
        "fake": [int(not own) for own in matches],
        "duplicate": [int(any(finders[match] > 1 for match in own)) for own in matches],
    }
