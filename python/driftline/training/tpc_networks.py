"""Fits the two regressors, and then a classifier that learns which of their answers is the better one."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import torch
from torch import Tensor

from driftline.training.dense import Perceptron
from driftline.training.soap import Soap
from driftline.training.tpc_samples import MOST_PER_PEAK, Samples

# A match and a precise match, in cells, as the score defines them.
MATCHED, PRECISE = 1.5, 0.25
UNWANTED_WORTH = 0.25
SHAPE_WEIGHT = 0.3
BATCH, RATE, DECAY, WARM_UP_STEPS = 1024, 0.005, 0.01, 50
TYPICAL_OUTPUTS = torch.tensor([0, 0, 0.7, 0.7, 4])


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    steps: int
    fake_cost: float
    """What a fake cluster costs, where a wanted crossing found is worth 1 and one found precisely 2."""
    window_cells: int
    progress: Callable[[str, int, float], None]
    """Told a network's name, the step and the loss."""


def _fit(
    name: str, samples: Samples, among: Tensor, start: Tensor, loss: Callable[[Tensor, Tensor], Tensor], recipe: Recipe
) -> Perceptron:
    network = Perceptron(samples.inputs[among[torch.randint(len(among), (20_000,))]], len(start), recipe.hidden)
    # The cells are already in units of the peak. Standardising them would drown its shape in its neighbours' tails.
    network.mean[: recipe.window_cells] = 0
    network.scale[: recipe.window_cells] = 1
    network.scale[recipe.window_cells :] *= 0.3
    network.linears[-1].bias.data.copy_(start)
    optimiser = Soap(network.linears, DECAY)
    for step in range(1, recipe.steps + 1):
        chosen = among[torch.randint(len(among), (BATCH,))]
        value = loss(network(samples.inputs.index_select(0, chosen)), chosen)
        optimiser.step(value, RATE * min(step / WARM_UP_STEPS, 1) * (1 - (step - 1) / recipe.steps))
        recipe.progress(name, step, value.item())
    return network


def _errors(outputs: Tensor, targets: Tensor) -> Tensor:
    """By peak, cluster and crossing. The outputs of a pair interleave its clusters."""
    return torch.unflatten(outputs, 1, (5, -1)).transpose(1, 2)[:, :, None] - targets[:, None]


def _pairings(members: int) -> Tensor:
    """Every way to give each cluster a crossing of its own."""
    return torch.tensor(list(permutations(range(MOST_PER_PEAK), members)))


def fit_regressor(name: str, samples: Samples, members: int, recipe: Recipe) -> Perceptron:
    pairings, clusters = _pairings(members), torch.arange(members)

    def loss(outputs: Tensor, chosen: Tensor) -> Tensor:
        targets, found = samples.targets[chosen], torch.unflatten(outputs, 1, (5, members)).transpose(1, 2)
        with torch.no_grad():
            distances = _errors(outputs, targets)[..., :2].square().sum(-1).sqrt()
            best = pairings[distances[:, clusters, pairings].sum(-1).argmin(1)]
            goal = targets.gather(1, best[..., None].expand(-1, -1, 5))
            weight = samples.wanted[chosen].gather(1, best).clamp(min=UNWANTED_WORTH)
        # Heavy tails, so that the crossings that cannot be placed do not spoil those that can.
        position = torch.log1p((found - goal)[..., :2].square().sum(-1) / PRECISE**2)
        widths = (found - goal)[..., 2:4].abs().sum(-1)
        charge = (found - goal)[..., 4].abs() / goal[..., 4].clamp(min=2)
        return torch.mean(weight * (position + SHAPE_WEIGHT * (4 * widths + 4 * charge)))

    start = TYPICAL_OUTPUTS.repeat_interleave(members)
    if members == 2:
        start[:2] = torch.tensor([-0.3, 0.3])
    return _fit(name, samples, samples.with_crossings(members), start, loss, recipe)


@torch.no_grad()
def _worth(regressor: Perceptron, samples: Samples, fake_cost: float) -> Tensor:
    """What the score would make of a regressor's clusters, for each peak."""
    outputs = torch.cat([regressor(part) for part in torch.split(samples.inputs, 8192)])
    distances = _errors(outputs, samples.targets)[..., :2].square().sum(-1).sqrt()
    gain = torch.where(samples.wanted[:, None] > 0, 1 + torch.sigmoid((PRECISE - distances) / 0.05), UNWANTED_WORTH)
    worth = torch.where(distances <= MATCHED, gain, -fake_cost)
    clusters, pairings = torch.arange(distances.shape[1]), _pairings(distances.shape[1])
    nearest = distances.clamp(max=MATCHED).sqrt()[:, clusters, pairings].sum(-1).argmin(1)
    return worth[:, clusters, pairings].sum(-1).gather(1, nearest[:, None])[:, 0]


def fit_classifier(samples: Samples, regressor: Perceptron, pair_regressor: Perceptron, recipe: Recipe) -> Perceptron:
    """Its outputs are the logits of choosing no, one and two clusters, and each wrong choice weighs what it loses."""
    worth = torch.stack(
        [torch.zeros(len(samples)), *(_worth(one, samples, recipe.fake_cost) for one in (regressor, pair_regressor))], 1
    )
    gains = worth - worth.min(1, keepdim=True).values

    def loss(outputs: Tensor, chosen: Tensor) -> Tensor:
        return -(gains[chosen] * outputs.log_softmax(1)).sum(1).mean()

    return _fit("classifier", samples, torch.arange(len(samples)), torch.zeros(3), loss, recipe)
