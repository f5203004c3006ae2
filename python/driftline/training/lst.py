"""Estimates the material, and trains the tracking networks and their working points, on events with truth."""

import argparse
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
import torch

from driftline._command import exit_with, reporter
from driftline._options import add_options, keywords_from, options_of
from driftline._selection import Chosen, as_text
from driftline._tables import TableLike, warn
from driftline.lst import TrackFinder
from driftline.training.lst_classifiers import (
    FINAL_CLASSIFIERS,
    passing_everything,
    train_chain_classifier,
    train_final_classifier,
)
from driftline.training.lst_embeddings import train_embeddings
from driftline.training.lst_samples import Chains

STEPS = 8000
MATERIAL_FILE = "material.csv"
# The shares of true chains that the loose and the tight working points keep.
TRIPLETS_KEPT = (0.99, 0.93)
QUINTUPLETS_KEPT = (0.99, 0.9)
SEEDED_KEPT = (0.995, 0.97)

_NOTHING_HELD_OUT = (
    "the networks are validated on nothing: events 4, 9, 14 and so on of each input are held out, "
    "and none of those has a chain; give more events"
)


class Input(NamedTuple):
    """Events that need options of their own, such as another `field`."""

    events: TableLike
    options: Mapping[str, Any]


def samples(inputs: Sequence[Input], entries: Chosen = None, **options: Any) -> Callable[..., Chains]:  # noqa: ANN401
    """Tracks the inputs. The function returned gives the rows of the kinds that it is asked for."""
    # Only where no seed has claimed their hits do chains have true examples enough.
    options["set"] = {"seeds_first": False, **(options.get("set") or {})}
    tables = [TrackFinder(**{**options, **own}).training_tables(events, entries=entries) for events, own in inputs]

    def rows_of(*kinds: str) -> Chains:
        parts = [(source, own[kind]) for source, own in enumerate(tables) for kind in kinds]
        return Chains(
            pa.concat_tables(part.append_column("source", [np.full(len(part), source)]) for source, part in parts)
        )

    return rows_of


def train(
    inputs: Sequence[TableLike | Input],
    output: str | os.PathLike[str],
    *,
    steps: int = STEPS,
    seed: int = 0,
    report: Callable[[str], None] = print,
    events: Chosen = None,
    **options: Any,  # noqa: ANN401
) -> None:
    """Writes the networks as ONNX files, and the material that they go with, into the folder `output`.

    `events` chooses among those of each input. `options` are those of `driftline.lst.TrackFinder`. Without `material`
    among them, it is estimated from the inputs that have no options of their own.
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

        every = [each if isinstance(each, Input) else Input(each, {}) for each in inputs]
        finder = TrackFinder(**options)
        plain = [each.events for each in every if not each.options]
        material = (
            finder.estimate_material(plain, entries=entries) if options.get("material") is None else finder.material()
        )
        if material is not None:
            pyarrow.csv.write_csv(material, Path(pending, MATERIAL_FILE))
            options["material"] = material

        chains = samples(every, entries, networks="none", **options)
        if not chains("triplets").held_out().any():
            warn([_NOTHING_HELD_OUT], stacklevel=2)
        save("t3_classifier", *train_chain_classifier("T3", chains("triplets"), steps, TRIPLETS_KEPT))
        save("t5_classifier", *train_chain_classifier("T5", chains("quintuplets"), steps, QUINTUPLETS_KEPT))
        seeded = chains("seeded_triplets", "seeded_quintuplets")
        save("pt3_classifier", *train_chain_classifier("pT3", seeded, steps, SEEDED_KEPT))
        for_quintuplets, for_seeds, line = train_embeddings(chains("quintuplets"), chains("seeds"), steps)
        save("t5_embedding", for_quintuplets)
        save("pls_embedding", for_seeds, line)

        # What each of these sees depends on the networks before it.
        save("track_classifier", passing_everything(seeded))
        for name, kind in FINAL_CLASSIFIERS.items():
            content, line = train_final_classifier(kind, samples(every, entries, networks=pending, **options), steps)
            if content:
                save(name, content)
            report(line)

        for name in {MATERIAL_FILE, *(f"{name}.onnx" for name in FINAL_CLASSIFIERS)} - {
            file.name for file in Path(pending).iterdir()
        }:
            (output / name).unlink(missing_ok=True)  # One from an earlier training would not go with the others.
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
