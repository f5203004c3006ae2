"""The classifiers of chains and of grown tracks, and their working points."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from driftline import InputError
from driftline.training.dense import Perceptron, minimise
from driftline.training.lst_samples import CLASSIFIER_INPUTS, DISPLACED_RADIUS, ETA_BINS, Chains, as_metadata, eta_bin

DISPLACED_WEIGHT = 2.0
MIN_TRUE_PT = 0.9
FEWEST_FOR_A_QUANTILE = 200


def working_points(chains: Chains, scores: NDArray[np.float32], kept: float) -> list[float]:
    """In each bin of |eta|, the cut that keeps that share of the wholly true chains of every input."""
    true = (chains["purity"] >= 1) & (chains["true_pt"] > MIN_TRUE_PT)
    bins, sources = eta_bin(chains["eta"]), chains["source"]

    def cut_for(chosen: NDArray[np.bool_], fallback: float) -> float:
        parts = [scores[chosen & (sources == source)] for source in np.unique(sources)]
        cuts = [float(np.quantile(part, 1 - kept)) for part in parts if len(part) >= FEWEST_FOR_A_QUANTILE]
        return min(cuts, default=fallback)

    overall = cut_for(true, float(scores[true].min()))
    return [cut_for(true & (bins == index), overall) for index in range(ETA_BINS)]


def fitted(name: str, chains: Chains, steps: int) -> tuple[Perceptron, NDArray[np.float32]]:
    """A network that has not seen the held-out events, and its score for every row."""
    learning = chains.where(~chains.held_out())
    if not np.any((learning["purity"] >= 1) & (learning["true_pt"] > MIN_TRUE_PT)):
        raise InputError(f"the events hold no true {name} to learn from; is their truth filled?")
    features = learning.features(CLASSIFIER_INPUTS)
    # A match with a wrong hit counts for less, so that the purest of several overlapping objects scores highest.
    labels = torch.from_numpy(np.where(learning["particle"] >= 0, learning["purity"] ** 3, 0)).float()
    weights = torch.from_numpy(np.where(learning["vertex_radius"] > DISPLACED_RADIUS, DISPLACED_WEIGHT, 1)).float()
    network = Perceptron(features, 1)
    minimise(
        lambda batch: binary_cross_entropy_with_logits(network(features[batch])[:, 0], labels[batch], weights[batch]),
        network.parameters(),
        len(learning),
        steps,
    )
    with torch.no_grad():
        return network, network(chains.features(CLASSIFIER_INPUTS))[:, 0].numpy()


def saved(network: Perceptron, loose: list[float], tight: list[float]) -> bytes:
    return network.to_onnx({"working_points": as_metadata(loose), "tight_working_points": as_metadata(tight)})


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


def train_track_classifier(tracks: Chains, steps: int) -> tuple[bytes, str]:
    """Nothing follows this one, so it keeps whatever is likelier true than not."""
    network, scores = fitted("track", tracks, steps)
    even_odds = [0.0] * ETA_BINS
    return saved(network, even_odds, even_odds), f"tracks: keeps {retention(tracks, scores, even_odds)}"


def passing_everything(like: Chains) -> bytes:
    never = [-1e9] * ETA_BINS
    return saved(Perceptron(like.features(CLASSIFIER_INPUTS), 1), never, never)
