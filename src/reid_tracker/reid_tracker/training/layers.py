"""Convolutions, and the omni-scale block of Zhou et al. 2019."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Convolution(nn.Module):
    """With batch norm; or, after `adopt`, with a plain scale and shift in its place."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: int = 1,
        stride: int = 1,
        groups: int = 1,
        norm: bool = True,
    ) -> None:
        super().__init__()
        self.conv = nn.Conv2d(
            inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False
        )
        self.norm = nn.BatchNorm2d(outputs) if norm else None
        self.scale = nn.Parameter(torch.ones(outputs))
        self.shift = nn.Parameter(torch.zeros(outputs))
        self.register_buffer("unit", torch.ones(outputs))

    @torch.no_grad()
    def adopt(self, weight: Tensor, bias: Tensor | None) -> None:
        """Takes weights with batch norm folded in. Every kernel is held at one length, so that
        one learning rate suits them all."""
        self.unit = weight.flatten(1).norm(dim=1).clamp_min(1e-12)
        self.conv.weight.copy_(weight / self.unit[:, None, None, None])
        self.shift.copy_(torch.zeros(len(weight)) if bias is None else bias)
        self.norm = None

    def forward(self, features: Tensor) -> Tensor:
        if self.norm is not None:
            return self.norm(self.conv(features))
        conv = self.conv
        weight = conv.weight * (self.unit * self.scale)[:, None, None, None]
        return functional.conv2d(
            features, weight, self.shift, conv.stride, conv.padding, groups=conv.groups
        )


class OmniScaleBlock(nn.Module):
    """Four streams that see 3, 5, 7 and 9 pixels wide, weighed per channel by one shared gate."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        width = outputs // 4

        def light() -> list[nn.Module]:
            mix = Convolution(width, width, norm=False)
            return [mix, Convolution(width, width, 3, groups=width), nn.ReLU(inplace=True)]

        self.narrow = Convolution(inputs, width)
        self.streams = nn.ModuleList(
            nn.Sequential(*(layer for _ in range(depth) for layer in light()))
            for depth in (1, 2, 3, 4)
        )
        self.gate = nn.Sequential(
            nn.AdaptiveAvgPool2d(1),
            Convolution(width, max(width // 16, 1), norm=False),
            nn.ReLU(),
            Convolution(max(width // 16, 1), width, norm=False),
            nn.Sigmoid(),
        )
        self.widen = Convolution(width, outputs)
        self.shortcut = Convolution(inputs, outputs) if inputs != outputs else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        narrow = self.narrow(features).relu_()
        first, *others = (
            stream * self.gate(stream) for stream in [s(narrow) for s in self.streams]
        )
        return (self.widen(sum(others, first)) + self.shortcut(features)).relu_()
