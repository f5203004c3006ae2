"""Trains the tracking networks and their working points on events with truth."""

import argparse
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from driftline._command import exit_with, reporter
from driftline._options import add_options, keywords_from, options_of
from driftline._selection import Chosen, as_text
from driftline._tables import TableLike, warn
from driftline.lst import TrackFinder
from driftline.training.lst_classifiers import passing_everything, train_chain_classifier, train_track_classifier
from driftline.training.lst_embeddings import train_embeddings
from driftline.training.lst_samples import Chains

STEPS = 8000
# The shares of true chains that the loose and the tight working points keep.
TRIPLETS_KEPT = (0.99, 0.85)
QUINTUPLETS_KEPT = (0.99, 0.9)
SEEDED_KEPT = (0.995, 0.97)

_NOTHING_HELD_OUT = (
    "the networks are validated on nothing: events 4, 9, 14 and so on of each input are held out, "
    "and none of those has a chain; give more events"
)


def samples(inputs: Sequence[TableLike], finder: TrackFinder, entries: Chosen = None) -> Callable[..., Chains]:
    """Tracks the inputs. The function returned gives the rows of the kinds that it is asked for."""
    tables = [finder.training_tables(events, entries=entries) for events in inputs]

    def rows_of(*kinds: str) -> Chains:
        parts = [(source, own[kind]) for source, own in enumerate(tables) for kind in kinds]
        return Chains(
            pa.concat_tables(part.append_column("source", [np.full(len(part), source)]) for source, part in parts)
        )

    return rows_of


def train(
    inputs: Sequence[TableLike],
    output: str | os.PathLike[str],
    *,
    steps: int = STEPS,
    seed: int = 0,
    report: Callable[[str], None] = print,
    events: Chosen = None,
    **options: Any,  # noqa: ANN401
) -> None:
    """Writes six ONNX files into the folder `output`.

    `events` chooses among those of each input. `options` are those of `driftline.lst.TrackFinder`.
    """
    output, entries = Path(output), as_text(events)
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Sums in one order, and these networks are too small to gain from more.
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as pending:

        def save(name: str, content: bytes, line: str = "") -> None:
            Path(pending, f"{name}.onnx").write_bytes(content)
            if line:
                report(line)

        chains = samples(inputs, TrackFinder(networks="none", **options), entries)
        if not chains("triplets").held_out().any():
            warn([_NOTHING_HELD_OUT], stacklevel=2)
        save("t3_classifier", *train_chain_classifier("T3", chains("triplets"), steps, TRIPLETS_KEPT))
        save("t5_classifier", *train_chain_classifier("T5", chains("quintuplets"), steps, QUINTUPLETS_KEPT))
        seeded = chains("seeded_triplets", "seeded_quintuplets")
        save("pt3_classifier", *train_chain_classifier("pT3", seeded, steps, SEEDED_KEPT))
        for_quintuplets, for_seeds, line = train_embeddings(chains("quintuplets"), chains("seeds"), steps)
        save("t5_embedding", for_quintuplets)
        save("pls_embedding", for_seeds, line)

        # Which chains are grown depends on the networks above.
        save("track_classifier", passing_everything(seeded))
        tracks = samples(inputs, TrackFinder(networks=pending, **options), entries)("tracks")
        save("track_classifier", *train_track_classifier(tracks.where(tracks["passed"] == 1), steps))
        for file in Path(pending).iterdir():
            file.replace(output / file.name)


def main() -> int:
    parser = argparse.ArgumentParser(prog="driftline lst train", description=__doc__)
    parser.add_argument(
        "inputs",
        metavar="events",
        nargs="+",
        type=Path,
        help="trackingNtuples with truth; every fifth event is held out",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to give to --networks")
    parser.add_argument("--steps", type=int, default=STEPS, help="batches per network (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-q", "--quiet", action="store_true", help="no report")
    add_options(parser, options_of("lst", "train"))
    given = keywords_from(parser)
    train(given.pop("inputs"), report=reporter(given.pop("quiet")), **given)
    return 0


if __name__ == "__main__":
    exit_with(main)
