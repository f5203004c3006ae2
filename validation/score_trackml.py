"""Scores tracks against the truth of an event in TrackML's layout, and prints JSON.

    python -m validation.score_trackml FOLDER/event000021000 tracks.csv

The tracks are a CSV or Parquet table of hit_id and track_id. Hits may be left out. Those with a
track_id of 0 or less are on no track.

score       TrackML's (arXiv:1904.06778). A track matches a particle if more than half of its hits
            are the particle's and it holds more than half of the particle's. The score is the
            weight of the hits that matching pairs share. A hit that is listed on several tracks
            counts for the first of them, here only.
efficiency  The share of wanted particles that a track matches. Wanted are primaries (generation
            0, made within 1 mm of the beam line) with at least --min-hits hits, above the pT cut.
perfect     The share of wanted particles with a track that has all of their hits and no other.
duplicates  Tracks beyond the first that have most of their hits from one wanted particle, for each
            wanted particle that has any.
fakes       The share of tracks with --min-hits hits or more in which no particle has most of the
            hits. A track's pT is from its circle in a field of --field tesla, through the beam
            line and the two hits that are halfway and farthest among those within 600 mm of the
            beam line and 1600 mm of z = 0.
"""

import json

import numpy as np

from validation.command import new_parser, run
from validation.trackml.files import read
from validation.trackml.scores import Cuts, score_event


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("event", help="the event's files, up to the hyphen")
    parser.add_argument("tracks", help="a table of hit_id and track_id")
    parser.add_argument("--min-hits", type=int, default=4, help="default: %(default)s")
    parser.add_argument("--max-eta", type=float, default=np.inf, help="of wanted particles; default: any")
    parser.add_argument("--field", type=float, default=2.0, help="in tesla; default: %(default)s")
    options = parser.parse_args()
    scores = score_event(
        read(f"{options.event}-hits", ["hit_id", "x", "y", "z"]),
        read(f"{options.event}-truth", ["hit_id", "particle_id", "weight"]),
        read(f"{options.event}-particles", ["particle_id", "vx", "vy", "px", "py", "pz"]),
        read(options.tracks, ["hit_id", "track_id"]),
        Cuts(options.min_hits, options.max_eta, options.field),
    )
    print(json.dumps(scores, indent=1))


if __name__ == "__main__":
    run(main)
