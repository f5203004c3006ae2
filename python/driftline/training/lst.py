"""Trains the tracking networks and their working points on events with truth."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from driftline._tables import TableLike
from driftline.lst import TrackFinder
from driftline.training.lst_classifiers import train_classifier
from driftline.training.lst_embeddings import train_embeddings
from driftline.training.lst_samples import Chains

# The shares of true chains that the loose and the tight working points keep.
TRIPLETS_KEPT = (0.99, 0.9)
QUINTUPLETS_KEPT = (0.995, 0.95)
SEEDED_KEPT = (0.995, 0.95)


def train(
    inputs: Sequence[TableLike],
    output: Path,
    *,
    steps: int = 12_000,
    seed: int = 0,
    report: Callable[[str], None] = print,
    **options: Any,  # noqa: ANN401
) -> None:
    """Writes five ONNX files into the folder `output`. `options` are those of `driftline.lst.TrackFinder`."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Sums in one order, and these networks are too small to gain from more.
    finder = TrackFinder(networks="none", **options)
    tables = [finder.training_tables(events) for events in inputs]

    def chains(*kinds: str) -> Chains:
        parts = [(source, own[kind]) for source, own in enumerate(tables) for kind in kinds]
        return Chains(
            pa.concat_tables(part.append_column("source", [np.full(len(part), source)]) for source, part in parts)
        )

    files = {}
    for name, kinds, kept in (
        ("T3", ["triplets"], TRIPLETS_KEPT),
        ("T5", ["quintuplets"], QUINTUPLETS_KEPT),
        ("pT3", ["seeded_triplets", "seeded_quintuplets"], SEEDED_KEPT),
    ):
        files[f"{name.lower()}_classifier.onnx"], line = train_classifier(name, chains(*kinds), steps, *kept)
        report(line)
    files["t5_embedding.onnx"], files["pls_embedding.onnx"], line = train_embeddings(
        chains("quintuplets"), chains("seeds"), steps
    )
    report(line)

    output.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (output / f"{name}.part").write_bytes(content)
    for name in files:
        (output / f"{name}.part").replace(output / name)


def main() -> None:
    parser = argparse.ArgumentParser(prog="driftline lst train", description=__doc__)
    parser.add_argument(
        "events", nargs="+", type=Path, help="trackingNtuples with truth; every fifth event is held out"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to give to --networks")
    parser.add_argument("--geometry", default="builtin", help="as for lst track")
    parser.add_argument("--config", type=Path, help="settings in TOML")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="one setting")
    parser.add_argument("--min-pt", type=float, help="the threshold in GeV")
    parser.add_argument("--steps", type=int, default=12_000, help="batches per network (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=0, help="for tracking; default: every core")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("-q", "--quiet", action="store_true", help="no report")
    given = parser.parse_args()
    settings = dict(assignment.partition("=")[::2] for assignment in given.set)
    if given.min_pt is not None:
        settings["min_pt"] = given.min_pt
    options = {name: getattr(given, name) for name in ("steps", "seed", "geometry", "config", "threads", "backend")}
    try:
        train(
            given.events,
            given.output,
            set=settings,
            report=lambda line: None if given.quiet else print(line, file=sys.stderr),
            **options,
        )
    except (ValueError, OSError) as error:
        parser.exit(2, f"driftline: error: {error}\n")


if __name__ == "__main__":
    main()
