"""The T3, T5 and pT3 classifiers and their working points."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from driftline.training.dense import Perceptron, minimise
from driftline.training.lst_samples import DISPLACED_RADIUS, ETA_BINS, Chains, as_metadata, eta_bin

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


def train_classifier(name: str, chains: Chains, steps: int, loose: float, tight: float) -> tuple[bytes, str]:
    """Returns the ONNX file, and a line on how it does on the held-out events."""
    learning = chains.where(~chains.held_out())
    if not np.any((learning["purity"] >= 1) & (learning["true_pt"] > MIN_TRUE_PT)):
        raise ValueError(f"the events hold no true {name} to learn from; is their truth filled?")
    features = learning.features("classifier_")
    # A match with a wrong hit counts half, so that the purest of several overlapping chains scores highest.
    labels = torch.from_numpy(np.where(learning["purity"] >= 1, 1, 0.5 * (learning["particle"] >= 0))).float()
    weights = torch.from_numpy(np.where(learning["vertex_radius"] > DISPLACED_RADIUS, DISPLACED_WEIGHT, 1)).float()
    network = Perceptron(features, 1)
    minimise(
        lambda batch: binary_cross_entropy_with_logits(network(features[batch])[:, 0], labels[batch], weights[batch]),
        network.parameters(),
        len(learning),
        steps,
    )

    with torch.no_grad():
        scores = network(chains.features("classifier_"))[:, 0].numpy()
    held_out = chains.held_out()
    cuts = [working_points(learning, scores[~held_out], kept) for kept in (loose, tight)]
    report = f"{name}: {len(learning):,} examples"
    true, fake = held_out & (chains["purity"] >= 1), held_out & (chains["particle"] < 0)
    if true.any() and fake.any():
        for label, cut in zip(("loose", "tight"), cuts, strict=True):
            passes = scores >= np.array(cut)[eta_bin(chains["eta"])]
            report += f"; {label} keeps {passes[true].mean():.1%} of true and {passes[fake].mean():.1%} of fake"
    return network.to_onnx(
        {"working_points": as_metadata(cuts[0]), "tight_working_points": as_metadata(cuts[1])}
    ), report
