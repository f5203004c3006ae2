"""Small perceptrons: fitting them, and saving them as the ONNX files that the engines read."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

BATCH = 1024


class Perceptron(nn.Module):
    """Standardises its inputs by the mean and spread of `sample`; saving folds that into the first layer."""

    def __init__(self, sample: Tensor, outputs: int, hidden: tuple[int, ...] = (32, 32)) -> None:
        super().__init__()
        self.mean = sample.mean(0)
        spread = sample.std(0)
        self.scale = torch.where(spread > 1e-4, 1 / spread, 0)
        self.linears = [nn.Linear(*sizes) for sizes in pairwise((sample.shape[1], *hidden, outputs))]
        self.layers = nn.ModuleList(self.linears)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.from_standardised(self.standardised(inputs))

    def standardised(self, inputs: Tensor) -> Tensor:
        return (inputs - self.mean) * self.scale

    def from_standardised(self, values: Tensor) -> Tensor:
        for layer in self.linears[:-1]:
            values = torch.relu(layer(values))
        return self.linears[-1].forward(values)

    def to_onnx(self, metadata: Mapping[str, str]) -> bytes:
        nodes, weights, value = [], [], "features"
        for index, layer in enumerate(self.linears):
            weight, bias = layer.weight.detach(), layer.bias.detach()
            if index == 0:
                weight = weight * self.scale
                bias = bias - weight @ self.mean
            else:
                nodes.append(helper.make_node("Relu", [value], [f"rectified_{index}"]))
                value = f"rectified_{index}"
            names = [f"weight_{index}", f"bias_{index}"]
            weights += [
                numpy_helper.from_array(np.asarray(part), name)
                for part, name in zip((weight, bias), names, strict=True)
            ]
            nodes.append(helper.make_node("Gemm", [value, *names], [f"layer_{index}"], transB=1))
            value = f"layer_{index}"
        ends = [
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", size])]
            for name, size in (("features", self.linears[0].in_features), (value, self.linears[-1].out_features))
        ]
        graph = helper.make_graph(nodes, "perceptron", ends[0], ends[1], weights)
        model = helper.make_model(
            graph, producer_name="driftline", opset_imports=[helper.make_opsetid("", 17)], ir_version=8
        )
        helper.set_model_props(model, dict(metadata))
        return bytes(model.SerializeToString())


def minimise(loss_of: Callable[[Tensor], Tensor], parameters: Iterable[nn.Parameter], samples: int, steps: int) -> None:
    """`loss_of` is given the indices of a random batch."""
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, max_lr=0.01, total_steps=steps)
    for _ in range(steps):
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(torch.randint(samples, (BATCH,))))
        optimiser.step()
        schedule.step()
