"""Trains the networks of the neural cluster finder on digits with Monte Carlo labels, or with a truth."""

import argparse
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import torch

from driftline import InputError, tpc
from driftline._command import exit_with, reporter
from driftline._options import add_options, keywords_from, options_of
from driftline._tables import TableLike, warn
from driftline.training.dense import Perceptron
from driftline.training.tpc_frames import Frame, HeldOut, load
from driftline.training.tpc_networks import Recipe, fit_networks
from driftline.training.tpc_samples import Samples

__all__ = ["Frame", "main", "train"]

HIDDEN = (64, 32)
STEPS = 10_000
FAKE_COST = 2.0
LEAST_PAIRS = 100
REPORTED = ("efficiency", "fake_rate", "precise", "pad_error", "time_error", "charge_response", "dedx_resolution")
INPUT_SETTINGS = [
    f"nnClusterizer{name}"
    for name in (
        *("SizeInputRow", "SizeInputPad", "SizeInputTime", "AddIndexData", "BoundaryFillValue"),
        *("ApplyNoiseSuppression", "ApplyCfDeconvolution"),
    )
]


def _progress(report: Callable[[str], None], steps: int) -> Callable[[int, float], None]:
    losses: list[float] = []

    def progress(step: int, loss: float) -> None:
        losses.append(loss)
        if 10 * step // steps > 10 * (step - 1) // steps:
            report(f"step {step} of {steps}, loss {np.mean(losses):.4f}")
            losses.clear()

    return progress


def _scores(frame: HeldOut, neural: tpc.Clusters, report: Callable[[str], None]) -> dict[str, dict[str, float]]:
    scores = {"classical": frame.score(frame.clusters()), "neural": frame.score(neural)}
    if np.isnan(scores["neural"]["efficiency"]):
        cause = f"its truth has no wanted crossing from time bin {frame.first_time:.0f} on"
        warn([f"{frame.name}: the networks are validated on nothing: {cause}"], stacklevel=3)
    report(f"{frame.name}, held out from time bin {frame.first_time:.0f}")
    for name, score in scores.items():
        report(f"  {name:10}" + "".join(f"  {key} {score[key]:.3f}" for key in REPORTED if key in score))
    return scores


def _require_pairs(samples: Samples, report: Callable[[str], None]) -> None:
    pairs = len(samples.with_crossings(2))
    if pairs < LEAST_PAIRS:
        raise InputError(
            f"only {pairs} peaks stand for two crossings, and training needs {LEAST_PAIRS}; give more digits"
        )
    report(f"learning from {len(samples):,} peaks, of which {pairs:,} stand for several crossings")


def _ranges(traits: Sequence[Mapping[str, float]]) -> dict[str, str]:
    """The metadata by which the finder knows data that is far from these frames."""
    known = [frame for frame in traits if frame]
    values = {name: [frame[name] for frame in known] for name in (known[0] if known else ())}
    return {f"driftline.{name}": f"{min(own):.3f} {max(own):.3f}" for name, own in values.items()}


def _save(networks: Mapping[str, Perceptron], metadata: Mapping[str, str], folder: str) -> None:
    for role, network in networks.items():
        # Log odds bear more rounding than positions, which keeps a wide classifier on the fused path.
        own = {"driftline.log_odds": "true"} if role == "classifier" else {}
        Path(folder, f"{role}.onnx").write_bytes(network.to_onnx({**metadata, **own}))


def train(
    frames: Sequence[Frame | tuple[TableLike, TableLike]],
    output: str | os.PathLike[str],
    *,
    hidden: Sequence[int] = HIDDEN,
    steps: int = STEPS,
    fake_cost: float = FAKE_COST,
    seed: int = 0,
    report: Callable[[str], None] = print,
    shared_layers: bool = False,
    **options: Any,  # noqa: ANN401
) -> list[dict[str, dict[str, float]]]:
    """Writes classifier.onnx, regressor.onnx and pair_regressor.onnx into the folder `output`.

    The last fifth of each frame is held out. Returns, for each frame, the scores of the classical and the neural
    finder there. `options` are those of `driftline.tpc.windows`. With `shared_layers` the three networks learn the
    same hidden layers, which suits wide ones and takes a third of the time.
    """
    if not frames or steps < 10 or not 0 <= fake_cost <= 1000 or not all(1 <= width <= 512 for width in hidden):
        raise InputError("training needs a frame, 10 steps or more, a fake cost of 0 to 1000 and layers 1 to 512 wide")
    output = Path(output)
    output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Sums in one order, and these networks are too small to gain from more.
    with ExitStack() as files:
        parts, held_out, settings = zip(
            *(load(Frame(*frame), number, options, files) for number, frame in enumerate(frames)), strict=True
        )
        samples = Samples.joined(parts)
        del parts
        _require_pairs(samples, report)
        metadata = {name: settings[0][name] for name in INPUT_SETTINGS}
        cells = samples.inputs.shape[1] - (3 if metadata["nnClusterizerAddIndexData"] == "true" else 0)
        recipe = Recipe(tuple(hidden), shared_layers, steps, fake_cost, cells, _progress(report, steps))
        networks = fit_networks(samples, recipe)

        folder = files.enter_context(tempfile.TemporaryDirectory(dir=output))
        _save(networks, metadata, folder)
        scores, traits = [], []
        for frame in held_out:
            neural = frame.clusters(folder)
            scores.append(_scores(frame, neural, report))
            traits.append(neural.summary.traits())
        _save(networks, metadata | _ranges(traits), folder)
        for file in Path(folder).iterdir():
            file.replace(output / file.name)
    return scores


def main() -> int:
    parser = argparse.ArgumentParser(prog="driftline tpc train", description=__doc__)
    add = parser.add_argument
    add("digits", nargs="+", type=Path, help="a time frame per file; the last fifth of each is held out")
    add("--truth", nargs="+", type=Path, help="the true crossings, a file for each frame; default: from the labels")
    add("-o", "--output", type=Path, required=True, help="the folder to give to --networks")
    add("--hidden", nargs="*", type=int, default=HIDDEN, metavar="WIDTH", help="the layers (default: 64 32)")
    add("--shared-layers", action="store_true", help="one set of hidden layers for all three; quicker, for wide ones")
    add("--steps", type=int, default=STEPS, help="batches per network (default: %(default)s)")
    add(
        "--fake-cost",
        type=float,
        default=FAKE_COST,
        help="more trades efficiency for fewer fakes (default: %(default)s)",
    )
    add("--seed", type=int, default=0)
    add("-q", "--quiet", action="store_true", help="no progress and no report")
    add_options(parser, options_of("tpc", "train"))
    given = keywords_from(parser)
    digits, truth, quiet = given.pop("digits"), given.pop("truth", None), given.pop("quiet")
    truth = truth or [None] * len(digits)
    if len(digits) != len(truth):
        parser.error(f"there are {len(digits)} files of digits and {len(truth)} of truth")
    frames = list(zip(digits, truth, strict=True))
    train(frames, report=reporter(quiet), **given)
    return 0


if __name__ == "__main__":
    exit_with(main)
