"""Tracks a trackingNtuple with both kinds of cleaning, and plots the efficiencies over each other.

    python track_efficiency.py efficiency.pdf [events.root GEOMETRY]

Without an ntuple it takes a toy simulation.
"""

import sys

from driftline import lst, plots


def main(picture: str, ntuple: str | None = None, geometry: str = "builtin") -> None:
    events = ntuple or lst.simulate("displaced", events=100)
    results = {name: lst.track(events, geometry=geometry, cleaning=name) for name in ("cms-2025", "default")}
    for name, candidates in results.items():
        score = lst.score(events, candidates)
        print(f"{name}: efficiency {score['efficiency']:.1%}, fake rate {score['fake_rate']:.1%}")

    panels = ["efficiency_pt", "efficiency_eta", "efficiency_radius"]
    plots.lst_scores(events, results, panels=panels, note=None if ntuple else "Toy simulation").save(picture)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
