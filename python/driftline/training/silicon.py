"""Trains the networks of tracking from hits alone, on events with truth."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from driftline._command import exit_with, reporter
from driftline._hits import Hits
from driftline._native import InputError
from driftline._options import add_options, integer_from, keywords_from, options_of
from driftline._selection import Chosen
from driftline.silicon import TrackFinder, read_events
from driftline.training.dense import BATCH, Perceptron, minimise
from driftline.training.silicon_samples import Labelled, label, number_particles

STEPS = 12000
ROUNDS = 2
HIDDEN = {"seed_classifier": (32, 16), "track_classifier": (64, 32), "hit_classifier": (48, 32)}
MOST_EPOCHS = 40  # More would learn a small sample by heart.
FEWEST_OF_A_KIND = 100
HELD_OUT_AZIMUTH = 0.5  # Samples that begin between 0 and this many radians only judge the networks.


class Input(NamedTuple):
    """Events that need options of their own, such as another `geometry`, or `cells=False`."""

    hits: Hits
    options: Mapping[str, Any]


class Lessons(NamedTuple):
    features: torch.Tensor
    answers: torch.Tensor
    held_out: torch.Tensor


def lessons_of(inputs: Sequence[Input], entries: Chosen, options: Mapping[str, Any]) -> dict[str, Lessons]:
    """Tracks the inputs, and labels all that each network was asked."""
    parts: dict[str, list[tuple[Labelled, torch.Tensor]]] = {role: [] for role in HIDDEN}
    for hits, own in inputs:
        chosen = {**options, **own}
        cells = chosen.pop("cells", True)
        finder = TrackFinder(**chosen)
        for event in read_events(hits, chosen["geometry"], truth=True, cells=cells, entries=entries):
            particles = number_particles(event["particle_id"])
            azimuth = np.arctan2(event["y"], event["x"])
            held_out = torch.tensor((azimuth >= 0) & (azimuth < HELD_OUT_AZIMUTH))
            for role, samples in finder.samples(event).items():
                if len(samples.features):
                    labelled = label(role, samples, particles)
                    parts[role].append((labelled, held_out[labelled.first_hits]))
    return {
        role: Lessons(
            torch.tensor(np.concatenate([labelled.features for labelled, _ in own])),
            torch.tensor(np.concatenate([labelled.answers for labelled, _ in own])),
            torch.cat([held_out for _, held_out in own]),
        )
        for role, own in parts.items()
        if own
    }


def fit(role: str, lessons: Lessons | None, steps: int) -> tuple[bytes, str]:
    """The network's file, and a line on how well it does."""
    true, false = (0, 0) if lessons is None else (int((lessons.answers > 0).sum()), int((lessons.answers == 0).sum()))
    if lessons is None or min(true, false) < FEWEST_OF_A_KIND:
        raise InputError(
            f"the {role} has {true} true and {false} false samples, and needs {FEWEST_OF_A_KIND} of each; "
            "give more events or fuller ones, and an effort of 2"
        )
    features, answers = lessons.features[~lessons.held_out], lessons.answers[~lessons.held_out]
    network = Perceptron(features, 1, HIDDEN[role])
    minimise(
        lambda batch: binary_cross_entropy_with_logits(network(features[batch])[:, 0], answers[batch]),
        network.parameters(),
        len(features),
        min(steps, 100 + MOST_EPOCHS * len(features) // BATCH),
    )
    with torch.no_grad():
        taken = network(lessons.features[lessons.held_out])[:, 0] > 0
    is_true = lessons.answers[lessons.held_out] > 0
    kept, passed = (100 * float(taken[kind].float().mean()) for kind in (is_true, ~is_true))
    line = f"{role}: {true} true and {false} false samples; of those held out it takes {kept:.1f}% and {passed:.1f}%"
    return network.to_onnx({}), line


def train(
    inputs: Sequence[Hits | Input],
    output: str | os.PathLike[str],
    *,
    steps: int = STEPS,
    rounds: int = ROUNDS,
    seed: int = 0,
    report: Callable[[str], None] = print,
    events: Chosen = None,
    **options: Any,  # noqa: ANN401
) -> None:
    """Writes the networks as ONNX files into the folder `output`.

    What a network is asked depends on the answers before, so each of the `rounds` tracks with the last one's networks.
    `events` chooses among those of each input. `options` are `cells`, and those of `driftline.silicon.TrackFinder`.
    """
    output = Path(output)
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Sums in one order, and these networks are too small to gain from more.
    every = [each if isinstance(each, Input) else Input(each, {}) for each in inputs]
    with tempfile.TemporaryDirectory() as latest:
        for number in range(1, rounds + 1):
            lessons = lessons_of(every, events, options)
            for role in HIDDEN:
                content, line = fit(role, lessons.get(role), steps)
                Path(latest, f"{role}.onnx").write_bytes(content)
                report(f"round {number}, {line}")
            options["networks"] = latest
        output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=output) as pending:
            written = [Path(shutil.copy(file, pending)) for file in Path(latest).iterdir()]
            for file in written:
                file.replace(output / file.name)


def main() -> int:
    parser = argparse.ArgumentParser(prog="driftline silicon train", description=__doc__)
    parser.add_argument("inputs", metavar="hits", nargs="+", type=Path, help="events, with their truth beside them")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to give to --networks")
    count = integer_from(1, 10**8)
    parser.add_argument("--steps", type=count, default=STEPS, help="batches per network (default: %(default)s)")
    parser.add_argument("--rounds", type=count, default=ROUNDS, help="of tracking and training (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-q", "--quiet", action="store_true", help="no report")
    add_options(parser, options_of("silicon", "train"))
    given = keywords_from(parser)
    if "geometry" not in given:
        parser.error("--geometry is required")
    given["cells"] = not given.pop("no_cells", False)
    train(given.pop("inputs"), report=reporter(given.pop("quiet")), **given)
    return 0


if __name__ == "__main__":
    exit_with(main)
