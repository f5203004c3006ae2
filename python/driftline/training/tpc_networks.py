"""Fits the classifier and the two regressors."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

import torch
from torch import Tensor

from driftline.training.dense import Perceptron
from driftline.training.soap import Soap
from driftline.training.tpc_loss import loss_of
from driftline.training.tpc_samples import Samples

BATCH, DECAY, WARM_UP_STEPS = 2048, 0.02, 50
RATE, RATE_WIDTH = 0.02, 32  # Tuned at that width. Wider layers sum more steps, and so take smaller ones.
# What each network gives before it has learned anything. The outputs of a pair interleave its clusters.
FIRST_OUTPUTS: dict[str, list[float]] = {
    "classifier": [0, 0, 0],
    "regressor": [0, 0, 0.7, 0.7, 4],
    "pair_regressor": [-0.3, 0.3, 0, 0, 0.7, 0.7, 0.7, 0.7, 4, 4],
}


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    shared_layers: bool
    """The three learn the same hidden layers, in a third of the time. Narrow layers have no room for that."""
    steps: int
    fake_cost: float
    """What a fake cluster costs, where a wanted crossing found is worth 1 and one found precisely 2."""
    window_cells: int
    progress: Callable[[int, float], None]
    """Told the step and the loss."""


def _untrained(sample: Tensor, outputs: list[float], recipe: Recipe) -> Perceptron:
    network = Perceptron(sample, len(outputs), recipe.hidden)
    # The cells are already in units of the peak. Standardising them would drown its shape in its neighbours' tails.
    network.mean[: recipe.window_cells] = 0
    network.scale[: recipe.window_cells] = 1
    network.scale[recipe.window_cells :] *= 0.3
    network.linears[-1].bias.data.copy_(torch.tensor(outputs))
    return network


def _parted(whole: Perceptron) -> list[Perceptron]:
    """A network for each role, with only its own outputs."""
    sizes = [len(outputs) for outputs in FIRST_OUTPUTS.values()]
    last, parts = whole.linears[-1], []
    for weight, bias in zip(torch.split(last.weight.data, sizes), torch.split(last.bias.data, sizes), strict=True):
        parts.append(deepcopy(whole))
        own = parts[-1].linears[-1]
        own.weight, own.bias, own.out_features = torch.nn.Parameter(weight), torch.nn.Parameter(bias), len(bias)
    return parts


def fit_networks(samples: Samples, recipe: Recipe) -> dict[str, Perceptron]:
    """By role."""
    sample = samples.inputs[torch.randint(len(samples), (20_000,))].float()
    starts = list(FIRST_OUTPUTS.values())
    if recipe.shared_layers:
        starts = [[value for outputs in starts for value in outputs]]
    networks = [_untrained(sample, outputs, recipe) for outputs in starts]
    optimiser = Soap([linear for network in networks for linear in network.linears], DECAY)
    rate = RATE * (RATE_WIDTH / max((RATE_WIDTH, *recipe.hidden))) ** 0.5
    for step in range(1, recipe.steps + 1):
        batch, done = samples[torch.randint(len(samples), (BATCH,))], (step - 1) / recipe.steps
        inputs = networks[0].standardised(batch.inputs.float())
        outputs = torch.cat([network.from_standardised(inputs).T for network in networks])
        targets, wanted = batch.targets.permute(2, 1, 0).contiguous(), batch.wanted.T.contiguous()
        loss = loss_of(outputs, targets, wanted, recipe.fake_cost, done)
        optimiser.step(loss, rate * min(step / WARM_UP_STEPS, 1) * (1 - done))
        recipe.progress(step, loss.item())
    return dict(zip(FIRST_OUTPUTS, _parted(networks[0]) if recipe.shared_layers else networks, strict=True))
