"""The classifiers of chains, tracks, bare seeds and kinks, and their working points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from driftline import InputError
from driftline.training.dense import BATCH, Perceptron, minimise
from driftline.training.lst_samples import CLASSIFIER_INPUTS, DISPLACED_RADIUS, ETA_BINS, Chains, as_metadata, eta_bin

DISPLACED_WEIGHT = 2.0
FAR_RADIUS = 10.0
# A working point may lose this many times more of the chains born beyond that radius.
FAR_LOSS = 2.0
MIN_TRUE_PT = 0.9
STIFF_PT = 20.0
# What such particles count for in the classifier of tracks, whose one cut has to serve them too.
STIFF_WEIGHT, FAR_WEIGHT = 3.0, 8.0
FEWEST_FOR_A_QUANTILE = 200
# Kinks are few, and a network that sees each more often than this learns them by heart.
MOST_PASSES, FEWEST_STEPS = 25, 500


class Final(NamedTuple):
    """A classifier that no other follows."""

    name: str
    table: str
    least_logit: float
    input_version: int = 1
    least_purity: float = 0.0
    favours_rare: bool = False


FINAL_CLASSIFIERS = {
    "track_classifier": Final("track", "tracks", 0.0, input_version=2, favours_rare=True),
    "pls_classifier": Final("bare seed", "bare_seeds", 0.0),
    # A long outer part would match its particle with another's seed too.
    "kink_classifier": Final("kink", "kinked_tracks", 0.5, least_purity=0.85),
}


def working_points(chains: Chains, scores: NDArray[np.float32], kept: float) -> list[float]:
    """In each bin of |eta|, the cut that keeps that share of the wholly true chains of every input.

    Those born far out are few, and so are looked after by themselves.
    """
    true = (chains["purity"] >= 1) & (chains["true_pt"] > MIN_TRUE_PT)
    bins, sources = eta_bin(chains["eta"]), chains["source"]

    def cut_for(chosen: NDArray[np.bool_], fallback: float) -> float:
        groups = [(sources == source, 1 - kept) for source in np.unique(sources)]
        groups.append((chains["vertex_radius"] > FAR_RADIUS, FAR_LOSS * (1 - kept)))
        parts = [(scores[chosen & group], lost) for group, lost in groups]
        cuts = [float(np.quantile(part, lost)) for part, lost in parts if len(part) >= FEWEST_FOR_A_QUANTILE]
        return min(cuts, default=fallback)

    overall = cut_for(true, float(scores[true].min()))
    return [cut_for(true & (bins == index), overall) for index in range(ETA_BINS)]


def has_truth(chains: Chains) -> bool:
    return bool(np.any(~chains.held_out() & (chains["purity"] >= 1) & (chains["true_pt"] > MIN_TRUE_PT)))


def weights_of(rows: Chains, favours_rare: bool) -> NDArray[np.float64]:
    radius = rows["vertex_radius"]
    return np.select(
        [favours_rare & (radius > FAR_RADIUS), favours_rare & (rows["true_pt"] > STIFF_PT), radius > DISPLACED_RADIUS],
        [FAR_WEIGHT, STIFF_WEIGHT, DISPLACED_WEIGHT],
        1.0,
    )


def fitted(
    name: str, chains: Chains, steps: int, least_purity: float = 0.0, favours_rare: bool = False
) -> tuple[Perceptron, NDArray[np.float32]]:
    """A network that has not seen the held-out events, and its score for every row."""
    learning = chains.where(~chains.held_out())
    if not has_truth(chains):
        raise InputError(f"the events hold no true {name} to learn from; is their truth filled?")
    features = learning.features(CLASSIFIER_INPUTS)
    # A match with a wrong hit counts for less, so that the purest of several overlapping objects scores highest.
    labels = torch.from_numpy(np.where(learning["purity"] > least_purity, learning["purity"] ** 3, 0)).float()
    weights = torch.from_numpy(weights_of(learning, favours_rare)).float()
    network = Perceptron(features, 1)
    minimise(
        lambda batch: binary_cross_entropy_with_logits(network(features[batch])[:, 0], labels[batch], weights[batch]),
        network.parameters(),
        len(learning),
        steps,
    )
    with torch.no_grad():
        return network, network(chains.features(CLASSIFIER_INPUTS))[:, 0].numpy()


def saved(network: Perceptron, loose: list[float], tight: list[float], input_version: int = 1) -> bytes:
    points = {"working_points": as_metadata(loose), "tight_working_points": as_metadata(tight)}
    return network.to_onnx({**points, "input_version": str(input_version)})


def retention(chains: Chains, scores: NDArray[np.float32], cuts: list[float]) -> str:
    passes = scores >= np.array(cuts)[eta_bin(chains["eta"])]
    kinds = {"true": chains.held_out() & (chains["purity"] >= 1), "fake": chains.held_out() & (chains["particle"] < 0)}
    return " and ".join(f"{passes[chosen].sum():,} of {chosen.sum():,} {kind}" for kind, chosen in kinds.items())


def train_chain_classifier(name: str, chains: Chains, steps: int, kept: tuple[float, float]) -> tuple[bytes, str]:
    """Returns the ONNX file, and a line on how it does on the held-out events."""
    network, scores = fitted(name, chains, steps)
    learning = ~chains.held_out()
    loose, tight = (working_points(chains.where(learning), scores[learning], share) for share in kept)
    line = f"{name}: loose keeps {retention(chains, scores, loose)}; tight {retention(chains, scores, tight)}"
    return saved(network, loose, tight), line


def without_repeats(seeds: Chains, tracks: Chains) -> Chains:
    """A seed whose particle has a track with another seed would be a duplicate, and so counts as a fake."""

    def particles_of(rows: Chains) -> NDArray[np.int64]:
        source, event, particle = (rows[name].astype(np.int64) for name in ("source", "event", "particle"))
        return (source << 52) + (event << 28) + particle

    found = particles_of(tracks.where((tracks["passed"] == 1) & (tracks["input_extra_seed_hits"] > 0)))
    repeats = np.isin(particles_of(seeds), found)
    return seeds.replacing(
        particle=np.where(repeats, -1, seeds["particle"]), purity=np.where(repeats, 0, seeds["purity"])
    )


def train_final_classifier(kind: Final, rows_of: Callable[[str], Chains], steps: int) -> tuple[bytes, str]:
    """The file is empty if the finder can do without it, and there is too little to learn from."""
    rows = rows_of(kind.table)
    if kind.table == "bare_seeds":
        rows = without_repeats(rows, rows_of("tracks"))
    if kind.table == "tracks":
        rows = rows.where(rows["passed"] == 1)
    elif (
        not has_truth(rows) or min(np.sum(rows["particle"] >= 0), np.sum(rows["particle"] < 0)) < FEWEST_FOR_A_QUANTILE
    ):
        return b"", f"{kind.name}s: too few true or fake ones to learn from, so they go without a network"
    steps = min(steps, max(MOST_PASSES * len(rows) // BATCH, FEWEST_STEPS))
    network, scores = fitted(kind.name, rows, steps, kind.least_purity, kind.favours_rare)
    cuts = [kind.least_logit] * ETA_BINS
    return saved(network, cuts, cuts, kind.input_version), f"{kind.name}s: keeps {retention(rows, scores, cuts)}"


def passing_everything(like: Chains) -> bytes:
    never = [-1e9] * ETA_BINS
    return saved(Perceptron(like.features(CLASSIFIER_INPUTS), 1), never, never)
