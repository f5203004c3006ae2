"""What the three networks minimise together.

Each regressor learns mostly the peaks that the classifier sends it, and the classifier learns which of their answers
would score best. In every tensor here the peaks are the last axis, which PyTorch's vector code needs.
"""

from itertools import permutations

import torch
from torch import Tensor
from torch.nn.functional import softplus

from driftline._targets import MOST_PER_PEAK
from driftline.training.tpc_samples import NOWHERE

# A match and a precise match, in cells, as the score defines them.
MATCHED, PRECISE = 1.5, 0.25
# Tuned, on seeds that no published figure uses.
UNWANTED_WORTH = 0.25
PRECISION_WEIGHT, WIDTH_WEIGHT, CHARGE_WEIGHT = 1.0, 0.5, 2.0
LEAST_ATTENTION = 0.05

# Every way to give each of one or two clusters a crossing of its own.
PAIRINGS = {members: torch.tensor(list(permutations(range(MOST_PER_PEAK), members))) for members in (1, 2)}


def _partners(found: Tensor, targets: Tensor) -> Tensor:
    """For each cluster its crossing. As in the score, a near match counts for more than two middling ones."""
    members = found.shape[1]
    squares = (found[:2, :, None] - targets[:2, None]).square().sum(0)
    costs = squares.clamp(max=(2 * MATCHED) ** 2).sqrt().sqrt() + (targets[0] == NOWHERE)
    pairings = PAIRINGS[members]
    return pairings.T[:, costs[torch.arange(members), pairings].sum(1).min(0).indices]


def _judge(outputs: Tensor, targets: Tensor, wanted: Tensor, fake_cost: float) -> tuple[Tensor, Tensor]:
    """For each peak, a regressor's loss and what the score would make of its clusters."""
    found = torch.unflatten(outputs, 0, (5, -1))
    partners = _partners(found.detach(), targets)
    goal, is_wanted = targets.gather(1, partners.expand(5, -1, -1)), wanted.gather(0, partners)
    error = found - goal
    squares = error[:2].square().sum(0) / PRECISE**2
    # Heavy tails, so that the crossings that cannot be placed do not spoil those that can.
    position = torch.log1p(squares) - PRECISION_WEIGHT / (1 + squares) + PRECISION_WEIGHT
    sizes = error[2:].abs()
    # Relative to the answer, since dividing by the truth would favour too little charge.
    charge = sizes[2] / found[4].detach().clamp(min=2)
    weight = is_wanted.clamp(min=UNWANTED_WORTH) * (goal[0] != NOWHERE)
    loss = weight * (position + WIDTH_WEIGHT * (sizes[0] + sizes[1]) + CHARGE_WEIGHT * charge)

    distances = squares.detach().sqrt() * PRECISE
    gain = UNWANTED_WORTH + is_wanted * (1 - UNWANTED_WORTH + torch.sigmoid((PRECISE - distances) / 0.05))
    return loss.sum(0), torch.where(distances <= MATCHED, gain, -fake_cost).sum(0)


def _choice_loss(margin: Tensor, advantage: Tensor) -> Tensor:
    """Logistic, with each wrong choice weighing what it loses. The margin is then the log odds of gain to loss."""
    return advantage.abs() * softplus(-advantage.sign() * margin)


def loss_of(outputs: Tensor, targets: Tensor, wanted: Tensor, fake_cost: float, done: float) -> Tensor:
    """`outputs` are the classifier's, the regressor's and the pair regressor's. `done` is the share of the steps."""
    (none, one, two), single, pair = outputs[:3], outputs[3:8], outputs[8:]
    single_loss, single_worth = _judge(single, targets, wanted, fake_cost)
    pair_loss, pair_worth = _judge(pair, targets, wanted, fake_cost)
    splitting = _choice_loss(two - one, pair_worth - single_worth)
    keeping = _choice_loss(torch.maximum(one, two) - none, torch.where(two > one, pair_worth, single_worth))

    # At first the classifier knows nothing, and each regressor learns all the peaks that have crossings enough.
    attention = max(1 - 3 * done, LEAST_ATTENTION)
    split = torch.sigmoid(2 * (two - one).detach())
    has_two = targets[0, 1] != NOWHERE
    single_weight = attention + (1 - attention) * (1 - split)
    pair_weight = attention * has_two + (1 - attention) * split
    return torch.mean(single_weight * single_loss + pair_weight * pair_loss + splitting + keeping)
