"""Scores track candidates against the truth of a trackingNtuple, with LST's definitions.

    python -m validation.score_tracks events.parquet candidates.parquet

The events are a ROOT file with trackingNtuple/tree, or Parquet with the same columns. The candidates are
Parquet, one row per candidate: event (entry number, from 0), type (pT5, pT3, T5, T4, pLS), seed
(index into see_*, or -1), hits (indices into ph2_*), pt, eta, phi.

LST's definitions
  match       A candidate's hits are its distinct outer-tracker hits and the first four hits of
              its seed. It matches a particle that made strictly more than 75% of them. A merged
              hit counts for every particle in it.
  efficiency  Matched share of the charged particles of the hard scatter (sim_event 0, bunch
              crossing 0) with pT > 0.9 GeV, |eta| < 4.5, vertex |z| < 30 cm and vertex radius
              < 2.5 cm. They need not have left any hit. "central" means |eta| < 2.4. The bins
              of vertex radius drop the radius cut and are central.
  fake rate   Share of the candidates with pt > 0.9 and |eta| < 4.5 that match no particle,
              pile-up included.
  duplicates  Share of the same candidates that match a particle which another candidate also
              matches. Both members of a pair count.

Guards, which LST's own output always passes
  A candidate is invalid unless it has, on distinct sensors, at least 10 outer-tracker hits (pT5,
  T5), 8 (T4) or 6 (pT3); a pLS has none and needs a four-hit seed. T5, T4 have no seed; others need
  a seed of iteration 4 or 22. Indices must be in range, and pt, eta and phi finite. An invalid
  candidate matches nothing and counts as a fake whatever its pt.
  Bare seeds match easily, so the efficiency of candidates with outer-tracker hits, and the mean
  hits per matched track, are reported too. Understating pt would hide fakes, so the rates are
  also given without cuts, along with the share of matches whose pt, eta and phi are close to the
  truth. Compare all of these, not the three headline figures alone.
"""

import json
from pathlib import Path

from validation.command import new_parser, run
from validation.scoring.candidates import events_with_candidates
from validation.scoring.scores import Means, score_event


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("candidates", type=Path)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options = parser.parse_args()
    means = Means()
    for event, candidates in events_with_candidates(options.events, options.candidates):
        score_event(event, candidates, means)
    if options.json:
        print(json.dumps(means.summary(), indent=1))
        return
    print(f"{'':38}{'value':>11}{'out of':>9}")
    for name, score in means.summary().items():
        value = "-" if score["value"] is None else f"{score['value']:.4f}"
        print(f"{name:38}{value:>11}{score['n']:>9}")


if __name__ == "__main__":
    run(main)
