"""The T5 and pLS embeddings, trained together so that objects of one particle lie close."""

import copy

import numpy as np
import torch
from numpy.typing import NDArray

from driftline import InputError
from driftline.training.dense import Perceptron, minimise
from driftline.training.lst_samples import EMBEDDING_INPUTS, ETA_BINS, Chains, as_metadata, eta_bin

SIZE = 6
CONE = 0.02
HELIX_FEATURES = 6
DUPLICATES_CAUGHT = 0.95
DISTINCT_LOST = 0.01
FEWEST_FOR_A_QUANTILE = 100


def pairs_in_cone(first: Chains, second: Chains) -> NDArray[np.int64]:
    """The indices of the pairs in one event that cleaning would compare. Both tables are sorted by event."""
    keys = [(chains["source"].astype(np.int64) << 32) + chains["event"] for chains in (first, second)]
    eta, phi = ([chains[name] for chains in (first, second)] for name in ("cone_eta", "cone_phi"))
    pairs = [np.empty((0, 2), np.int64)]
    for key in np.intersect1d(keys[0], keys[1]):
        a, b = (slice(*np.searchsorted(own, [key, key + 1])) for own in keys)
        turn = (phi[0][a, None] - phi[1][None, b] + np.pi) % (2 * np.pi) - np.pi
        close = (eta[0][a, None] - eta[1][None, b]) ** 2 + turn**2 < CONE
        pairs.append(np.argwhere(close) + np.array([a.start, b.start]))
    return np.concatenate(pairs)


def starting_point(sample: torch.Tensor) -> Perceptron:
    """Nearly the helix parameters themselves, magnified: the two networks then agree from the first step."""
    network = Perceptron(sample, SIZE)
    first, middle, last = network.linears
    both_signs = torch.cat([torch.eye(HELIX_FEATURES), -torch.eye(HELIX_FEATURES)])
    carried = len(both_signs)
    with torch.no_grad():
        for layer in (first, middle):
            layer.weight[:carried] = layer.bias[:carried] = 0
        first.weight[:carried, :HELIX_FEATURES] = both_signs
        middle.weight[:carried, :carried] = torch.eye(carried)
        last.weight.zero_()
        last.weight[:, :carried] = 3 * both_signs.T
    return network


def seed_cuts(distances: NDArray[np.float32], same: NDArray[np.bool_], bins: NDArray[np.int64]) -> list[float]:
    """Wide enough to catch the duplicates, unless that would cost too many seeds of other particles."""

    def cut_for(chosen: NDArray[np.bool_], fallback: float) -> float:
        parts = ((distances[chosen & same], DUPLICATES_CAUGHT), (distances[chosen & ~same], DISTINCT_LOST))
        return min(
            (float(np.quantile(part, share)) for part, share in parts if len(part) >= FEWEST_FOR_A_QUANTILE),
            default=fallback,
        )

    overall = cut_for(np.ones_like(same), 0.5)
    return [cut_for(bins == index, overall) for index in range(ETA_BINS)]


def train_embeddings(quintuplets: Chains, seeds: Chains, steps: int) -> tuple[bytes, bytes, str]:
    """Returns the ONNX files for T5s and for seeds, and a line on how they do on the held-out events."""
    quintuplets, seeds = (
        chains.where((chains["particle"] >= 0) & (chains["duplicate"] == 0)) for chains in (quintuplets, seeds)
    )
    among, across = pairs_in_cone(quintuplets, quintuplets), pairs_in_cone(seeds, quintuplets)
    pairs = np.concatenate([among[among[:, 0] < among[:, 1]], across + np.array([len(quintuplets), 0])])
    particles = np.concatenate([quintuplets["particle"], seeds["particle"]])
    same = particles[pairs[:, 0]] == particles[pairs[:, 1]]
    from_seed = pairs[:, 0] >= len(quintuplets)
    held_out = quintuplets.held_out()[pairs[:, 1]]
    if not np.any(from_seed & same & ~held_out):
        raise InputError("the events hold no particle with both a seed and a T5 to learn the embeddings from")

    features = torch.cat([quintuplets.features(EMBEDDING_INPUTS), seeds.features(EMBEDDING_INPUTS)])
    for_quintuplets = starting_point(features)
    for_seeds = copy.deepcopy(for_quintuplets)

    def distances_of(chosen: torch.Tensor) -> torch.Tensor:
        first = features[chosen[:, 0]]
        own = torch.where(chosen[:, :1] >= len(quintuplets), for_seeds(first), for_quintuplets(first))
        return torch.sqrt((own - for_quintuplets(features[chosen[:, 1]])).square().sum(1) + 1e-9)

    learning, is_same = torch.from_numpy(pairs[~held_out]), torch.from_numpy(same[~held_out])
    same_share = float(is_same.float().mean().clamp(0.01, 0.99))

    def contrastive_loss(batch: torch.Tensor) -> torch.Tensor:
        distances = distances_of(learning[batch])
        # Linear beyond 1, so that a particle that scattered hard does not dominate.
        pull = torch.where(distances < 1, distances.square(), 2 * distances - 1) / same_share
        return torch.where(is_same[batch], pull, torch.relu(2 - distances).square() / (1 - same_share)).mean()

    minimise(contrastive_loss, [*for_quintuplets.parameters(), *for_seeds.parameters()], len(learning), steps)

    with torch.no_grad():
        distances = distances_of(torch.from_numpy(pairs[from_seed])).numpy()
    same, held_out, bins = same[from_seed], held_out[from_seed], eta_bin(seeds["cone_eta"][across[:, 0]])
    cuts = seed_cuts(distances[~held_out], same[~held_out], bins[~held_out])
    report = f"embeddings: {len(learning):,} pairs"
    if np.any(held_out & same) and np.any(held_out & ~same):
        near = distances < np.array(cuts)[bins]
        own, others = near[held_out & same].mean(), near[held_out & ~same].mean()
        report += f"; flags {own:.1%} of a T5's own seeds and {others:.1%} of others in its cone"
    else:
        report += "; too few are held out to validate them"
    return for_quintuplets.to_onnx({}), for_seeds.to_onnx({"working_points": as_metadata(cuts)}), report
