"""Adam in the eigenbasis of each layer's gradient covariances (SOAP, arXiv:2409.11321).

Neighbouring cells of a window are strongly correlated, which slows plain Adam several times over.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM, MEMORY = 0.95, 0.99
STEPS_PER_BASIS = 40


class _Layer:
    """The bias is treated as one more column of the weights."""

    def __init__(self, linear: nn.Linear) -> None:
        self.linear = linear
        shape = (linear.out_features, linear.in_features + 1)
        self.mean, self.square = torch.zeros(shape), torch.zeros(shape)
        self.covariances = [torch.zeros(size, size) for size in shape]
        self.bases = [torch.eye(size) for size in shape]

    def _rotated(self, matrix: Tensor) -> Tensor:
        return self.bases[0].T @ matrix @ self.bases[1]

    def _renew_bases(self) -> None:
        bases = [torch.linalg.eigh(matrix.double())[1].float() for matrix in self.covariances]
        left, right = (old.T @ new for old, new in zip(self.bases, bases, strict=True))
        self.mean = left.T @ self.mean @ right
        self.square = left.square().T @ self.square @ right.square()
        self.bases = bases

    def step(self, gradient: Tensor, number: int, rate: float, decay: float) -> None:
        if number % 2 == 1:
            self.covariances[0].addmm_(gradient, gradient.T, beta=MEMORY)
            self.covariances[1].addmm_(gradient.T, gradient, beta=MEMORY)
        if number % STEPS_PER_BASIS == 1:
            self._renew_bases()
        rotated = self._rotated(gradient)
        self.mean.lerp_(rotated, 1 - MOMENTUM)
        self.square.lerp_(rotated.square(), 1 - MEMORY)
        change = self.bases[0] @ (self.mean / (self.square.sqrt() + 1e-9)) @ self.bases[1].T
        size = rate * (1 - MEMORY**number) ** 0.5 / (1 - MOMENTUM**number)
        self.linear.weight.data.mul_(1 - rate * decay).sub_(change[:, :-1], alpha=size)
        self.linear.bias.data.sub_(change[:, -1], alpha=size)


class Soap:
    def __init__(self, linears: Iterable[nn.Linear], decay: float) -> None:
        self._layers = [_Layer(linear) for linear in linears]
        self._decay = decay
        self._steps = 0

    def step(self, loss: Tensor, rate: float) -> None:
        self._steps += 1
        parts = torch.autograd.grad(
            loss, [part for layer in self._layers for part in (layer.linear.weight, layer.linear.bias)]
        )
        for layer, weight, bias in zip(self._layers, parts[::2], parts[1::2], strict=True):
            layer.step(torch.column_stack([weight, bias]), self._steps, rate, self._decay)
