"""Trains the tracking networks and their working points on events with truth."""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from driftline._command import exit_with, reporter
from driftline._finder_options import add_lst_options, keywords_from
from driftline._tables import TableLike
from driftline.lst import TrackFinder
from driftline.training.lst_classifiers import passing_everything, train_chain_classifier, train_track_classifier
from driftline.training.lst_embeddings import train_embeddings
from driftline.training.lst_samples import Chains

STEPS = 8000
# The shares of true chains that the loose and the tight working points keep.
TRIPLETS_KEPT = (0.99, 0.85)
QUINTUPLETS_KEPT = (0.99, 0.9)
SEEDED_KEPT = (0.995, 0.97)


def samples(inputs: Sequence[TableLike], finder: TrackFinder) -> Callable[..., Chains]:
    """Tracks the inputs. The function returned gives the rows of the kinds that it is asked for."""
    tables = [finder.training_tables(events) for events in inputs]

    def rows_of(*kinds: str) -> Chains:
        parts = [(source, own[kind]) for source, own in enumerate(tables) for kind in kinds]
        return Chains(
            pa.concat_tables(part.append_column("source", [np.full(len(part), source)]) for source, part in parts)
        )

    return rows_of


def train(
    inputs: Sequence[TableLike],
    output: Path,
    *,
    steps: int = STEPS,
    seed: int = 0,
    report: Callable[[str], None] = print,
    **options: Any,  # noqa: ANN401
) -> None:
    """Writes six ONNX files into the folder `output`. `options` are those of `driftline.lst.TrackFinder`."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Sums in one order, and these networks are too small to gain from more.
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as pending:

        def save(name: str, content: bytes, line: str = "") -> None:
            Path(pending, f"{name}.onnx").write_bytes(content)
            if line:
                report(line)

        chains = samples(inputs, TrackFinder(networks="none", **options))
        save("t3_classifier", *train_chain_classifier("T3", chains("triplets"), steps, TRIPLETS_KEPT))
        save("t5_classifier", *train_chain_classifier("T5", chains("quintuplets"), steps, QUINTUPLETS_KEPT))
        seeded = chains("seeded_triplets", "seeded_quintuplets")
        save("pt3_classifier", *train_chain_classifier("pT3", seeded, steps, SEEDED_KEPT))
        for_quintuplets, for_seeds, line = train_embeddings(chains("quintuplets"), chains("seeds"), steps)
        save("t5_embedding", for_quintuplets)
        save("pls_embedding", for_seeds, line)

        # Which chains are grown depends on the networks above.
        save("track_classifier", passing_everything(seeded))
        tracks = samples(inputs, TrackFinder(networks=pending, **options))("tracks")
        save("track_classifier", *train_track_classifier(tracks.where(tracks["passed"] == 1), steps))
        for file in Path(pending).iterdir():
            file.replace(output / file.name)


def main() -> int:
    parser = argparse.ArgumentParser(prog="driftline lst train", description=__doc__)
    parser.add_argument(
        "events", nargs="+", type=Path, help="trackingNtuples with truth; every fifth event is held out"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to give to --networks")
    parser.add_argument("--steps", type=int, default=STEPS, help="batches per network (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-q", "--quiet", action="store_true", help="no report")
    add_lst_options(parser)
    given = keywords_from(parser)
    train(given.pop("events"), report=reporter(given.pop("quiet")), **given)
    return 0


if __name__ == "__main__":
    exit_with(main)
