"""Trains the networks of the neural cluster finder on digits with truth."""

import argparse
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch

from driftline import InputError, _native, tpc
from driftline._command import exit_with, reporter
from driftline._options import add_options, keywords_from, options_of
from driftline._tables import TableLike, as_source, warn
from driftline.training.tpc_networks import Recipe, fit_classifier, fit_regressor
from driftline.training.tpc_samples import Samples, samples_of

HIDDEN = (64, 32)
STEPS = 10_000
FAKE_COST = 2.0
HELD_OUT = 0.2
LEAST_PAIRS = 100
INPUT_SETTINGS = [
    f"nnClusterizer{name}"
    for name in (
        *("SizeInputRow", "SizeInputPad", "SizeInputTime", "AddIndexData", "BoundaryFillValue"),
        *("ApplyNoiseSuppression", "ApplyCfDeconvolution"),
    )
]


class Frame(NamedTuple):
    digits: TableLike
    truth: TableLike
    """The columns row, pad, time, sigma_pad, sigma_time, charge and q_max, and optionally sector and looper."""


def _label(source: TableLike, number: int) -> str:
    return str(source) if isinstance(source, str | Path) else f"frame {number}"


def _load(frame: Frame, number: int, options: dict[str, Any]) -> tuple[Samples, pa.Table, float, dict[str, str]]:
    """The samples to learn from, the truth that is held out, the time from which it is, and the settings."""
    truth = _native.tpc_truth(as_source(frame.truth))
    for name in ("pad", "time", "sigma_pad", "sigma_time", "charge"):
        values = np.asarray(truth[name])
        if not (values.any() and np.isfinite(values).all()):
            raise InputError(
                f"{_label(frame.truth, number)}: training needs a column {name} of finite numbers, not all 0"
            )
    windows = tpc.windows(frame.digits, **options)
    times = np.asarray(windows.peaks["time"])
    if len(times) == 0:
        raise InputError(f"{_label(frame.digits, number)}: there are no peaks")
    cut = float(np.quantile(times, 1 - HELD_OUT))
    unseen = np.flatnonzero(times < cut - int(windows.settings["nnClusterizerSizeInputTime"]))
    return (
        samples_of(windows, truth)[torch.from_numpy(unseen)],
        truth.filter(pc.field("time") >= cut),
        cut,
        windows.settings,
    )


def _reporter(report: Callable[[str], None], steps: int) -> Callable[[str, int, float], None]:
    losses: list[float] = []

    def progress(name: str, step: int, loss: float) -> None:
        losses.append(loss)
        if 5 * step // steps > 5 * (step - 1) // steps:
            report(f"{name}: step {step} of {steps}, loss {np.mean(losses):.4f}")
            losses.clear()

    return progress


def train(
    frames: Sequence[Frame | tuple[TableLike, TableLike]],
    output: str | os.PathLike[str],
    *,
    hidden: Sequence[int] = HIDDEN,
    steps: int = STEPS,
    fake_cost: float = FAKE_COST,
    seed: int = 0,
    report: Callable[[str], None] = print,
    **options: Any,  # noqa: ANN401
) -> list[dict[str, dict[str, float]]]:
    """Writes classifier.onnx, regressor.onnx and pair_regressor.onnx into the folder `output`.

    The last fifth of each frame is held out. Returns, for each frame, the scores of the classical and the neural
    finder there. `options` are those of `driftline.tpc.windows`.
    """
    if not frames or steps < 10 or not 0 <= fake_cost <= 1000 or not all(1 <= width <= 512 for width in hidden):
        raise InputError("training needs a frame, 10 steps or more, a fake cost of 0 to 1000 and layers 1 to 512 wide")
    output = Path(output)
    output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # Sums in one order, and these networks are too small to gain from more.
    given = [Frame(*frame) for frame in frames]
    parts, truths, cuts, settings = zip(
        *(_load(frame, number, options) for number, frame in enumerate(given)), strict=True
    )
    samples = Samples.joined(parts)
    del parts
    pairs = len(samples.with_crossings(2))
    if pairs < LEAST_PAIRS:
        raise InputError(
            f"only {pairs} peaks stand for two crossings, and training needs {LEAST_PAIRS}; give more digits"
        )
    report(f"learning from {len(samples):,} peaks, of which {pairs:,} stand for several crossings")

    metadata = {name: settings[0][name] for name in INPUT_SETTINGS}
    cells = samples.inputs.shape[1] - (3 if metadata["nnClusterizerAddIndexData"] == "true" else 0)
    recipe = Recipe(tuple(hidden), steps, fake_cost, cells, _reporter(report, steps))
    single, pair = fit_regressor("regressor", samples, 1, recipe), fit_regressor("pair regressor", samples, 2, recipe)
    networks = {
        "classifier": fit_classifier(samples, single, pair, recipe),
        "regressor": single,
        "pair_regressor": pair,
    }

    scores = []
    with tempfile.TemporaryDirectory(dir=output) as folder:
        for name, network in networks.items():
            Path(folder, f"{name}.onnx").write_bytes(network.to_onnx(metadata))
        for number, (frame, truth, cut) in enumerate(zip(given, truths, cuts, strict=True)):
            found = {
                "classical": tpc.cluster(frame.digits, labels=False, **options),
                "neural": tpc.cluster(frame.digits, labels=False, networks=folder, **options),
            }
            scores.append(
                {name: tpc.score(truth, one.table.filter(pc.field("time") >= cut)) for name, one in found.items()}
            )
            if np.isnan(scores[-1]["neural"]["efficiency"]):
                cause = f"its truth has no wanted crossing from time bin {cut:.0f} on"
                warn([f"{_label(frame.digits, number)}: the networks are validated on nothing: {cause}"], stacklevel=2)
            report(f"{_label(frame.digits, number)}, held out from time bin {cut:.0f}")
            for name, score in scores[-1].items():
                report(
                    f"  {name:10}"
                    + "".join(f"  {key} {value:.3f}" for key, value in score.items() if key != "clusters")
                )
        for file in Path(folder).iterdir():
            file.replace(output / file.name)
    return scores


def main() -> int:
    parser = argparse.ArgumentParser(prog="driftline tpc train", description=__doc__)
    add = parser.add_argument
    add("digits", nargs="+", type=Path, help="a time frame per file; the last fifth of each is held out")
    add("--truth", nargs="+", type=Path, required=True, help="the true crossings, one file for each of digits")
    add("-o", "--output", type=Path, required=True, help="the folder to give to --networks")
    add("--hidden", nargs="*", type=int, default=HIDDEN, metavar="WIDTH", help="the layers (default: 64 32)")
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
    digits, truth, quiet = given.pop("digits"), given.pop("truth"), given.pop("quiet")
    if len(digits) != len(truth):
        parser.error(f"there are {len(digits)} files of digits and {len(truth)} of truth")
    frames = list(zip(digits, truth, strict=True))
    train(frames, report=reporter(quiet), **given)
    return 0


if __name__ == "__main__":
    exit_with(main)
