"""GaitSet (Chao et al. 2019): frame network, set pooling, MGP and HPM."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_common.silhouette_bits import HEIGHT, WIDTH
from gait_identifier.training.pooling import SetPooling
from gait_identifier.training.presets import GaitSetConfig


class RowConvolution(nn.Conv2d):
    """A kernel as wide as its input, as one matrix product: twice as fast as a CPU's own."""

    def forward(self, features: Tensor) -> Tensor:
        rows = features.permute(0, 2, 3, 1).flatten(2)
        taps, margin = self.kernel_size[0], (self.kernel_size[0] - 1) // 2
        rows = functional.pad(rows, (0, 0, margin, margin))
        windows = [rows[:, tap : tap + 1 - taps or None : self.stride[0]] for tap in range(taps)]
        matrix = self.weight.permute(0, 2, 3, 1).flatten(1)
        return functional.linear(torch.cat(windows, 2), matrix)[:, :, None].permute(0, 3, 1, 2)


class NormalisedConvolution(nn.Conv2d):
    """Batch norm by the statistics of a few frames, folded into the kernel.

    On large maps of few channels, a CPU spends as long on the usual layer as on the convolution.
    """

    SAMPLED_FRAMES = 20

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: tuple[int, int]) -> None:
        super().__init__(inputs, outputs, kernel, stride, kernel // 2, bias=False)
        self.gain, self.shift = (
            nn.Parameter(torch.ones(outputs)),
            nn.Parameter(torch.zeros(outputs)),
        )
        self.statistics = nn.Buffer(torch.stack([torch.zeros(outputs), torch.ones(outputs)]))

    def forward(self, features: Tensor) -> Tensor:
        mean, variance = self.statistics[0], self.statistics[1]
        if self.training:
            few = features[:: len(features) // self.SAMPLED_FRAMES + 1]
            values = super().forward(few.contiguous(memory_format=torch.channels_last))
            values = values.permute(0, 2, 3, 1).flatten(0, 2)
            mean = values.mean(0)
            variance = values.square().mean(0) - mean.square()
            self.statistics.lerp_(torch.stack([mean, variance]).detach(), 0.05)
        gain = self.gain / (variance + 1e-4).sqrt()
        kernel = self.weight * gain[:, None, None, None]
        return self._conv_forward(features, kernel, self.shift - mean * gain)


def _stages(config: GaitSetConfig) -> list[nn.Sequential]:
    stages, channels, columns = [], 1, WIDTH
    for layers in config.stages:
        stage = nn.Sequential()
        for layer in layers:
            sizes = (channels, layer.channels)
            if layer.whole_rows:
                kernel, columns = (layer.kernel, columns), 1
                stage.append(RowConvolution(*sizes, kernel, layer.stride, bias=False))
                stage.append(nn.BatchNorm2d(layer.channels) if config.batch_norm else nn.Identity())
            elif config.batch_norm:
                stage.append(NormalisedConvolution(*sizes, layer.kernel, layer.stride))
            else:
                padding = layer.kernel // 2
                stage.append(nn.Conv2d(*sizes, layer.kernel, layer.stride, padding, bias=False))
            columns = math.ceil(columns / layer.stride[1])
            stage.append(nn.LeakyReLU(0.01, inplace=True))
            if layer.max_pool:
                stage.append(nn.MaxPool2d(2))
                columns //= 2
            channels = layer.channels
        stages.append(stage)
    return stages


class HorizontalPyramid(nn.Module):
    """HPM: cuts a map into strips at several scales, pools each and maps it by a matrix."""

    def __init__(self, channels: int, config: GaitSetConfig) -> None:
        super().__init__()
        self.strips = config.strips
        matrices = 1 if config.shared_hpm else sum(config.strips)
        self.matrices = nn.Parameter(
            torch.randn(matrices, channels, config.part_values) * channels**-0.5
        )

    def forward(self, features: Tensor) -> Tensor:
        row_means, row_maxima = features.mean(3), features.amax(3)
        pooled = []
        for count in self.strips:
            shape = (features.shape[0], features.shape[1], count, -1)
            pooled.append(row_means.reshape(shape).mean(3) + row_maxima.reshape(shape).amax(3))
        return (torch.cat(pooled, 2).permute(2, 0, 1) @ self.matrices).transpose(0, 1)


class GaitSet(nn.Module):
    """Sets shaped (sets, frames, 64, 44) to embeddings shaped (sets, parts, values)."""

    def __init__(self, config: GaitSetConfig) -> None:
        super().__init__()
        self.config = config
        spans = [(strip / n, (strip + 1) / n) for n in config.strips for strip in range(n)]
        shares = torch.tensor(spans * (2 if config.mgp else 1))
        self.part_rows = config.from_row + (HEIGHT - config.from_row) * shares
        """The top and the bottom of each part."""
        self.parts = len(self.part_rows)
        widths = [stage[-1].channels for stage in config.stages]
        self.stages = nn.ModuleList(_stages(config))
        pooled_widths = widths if config.mgp else widths[-1:]
        self._poolings = [SetPooling(config.pooling, width) for width in pooled_widths]
        self.poolings = nn.ModuleList(self._poolings)
        self.pyramid = HorizontalPyramid(widths[-1], config)
        if config.mgp:
            self.mgp_stages = nn.ModuleList(_stages(config)[1:])
            self.mgp_pyramid = HorizontalPyramid(widths[-1], config)

    def frame_maps(self, sets: Tensor) -> list[Tensor]:
        """Everything that depends on single frames: their maps at each pooled stage."""
        if self.config.gei:
            sets = sets.mean(1, keepdim=True)
        # One channel fits either layout; this makes it channels-last, as the weights are.
        features = sets.flatten(0, 1)[:, self.config.from_row :, :, None].permute(0, 3, 1, 2)
        maps = []
        for stage in self.stages:
            features = stage(features)
            maps.append(features.reshape(sets.shape[0], -1, *features.shape[1:]))
        return maps[-len(self.poolings) :]

    def describe(self, pooled: list[Tensor]) -> Tensor:
        parts = [self.pyramid(pooled[-1])]
        if self.config.mgp:
            features = pooled[0]
            for stage, same_level in zip(self.mgp_stages, pooled[1:], strict=True):
                features = stage(features) + same_level
            parts.append(self.mgp_pyramid(features))
        return torch.cat(parts, 1)

    def describe_statistics(self, by_map: Iterator[dict[str, Tensor]]) -> Tensor:
        """It takes as many as it has maps."""
        return self.describe([pooling.of_statistics(next(by_map)) for pooling in self._poolings])

    def forward(self, sets: Tensor) -> Tensor:
        pairs = zip(self.poolings, self.frame_maps(sets), strict=True)
        return self.describe([pooling(map_) for pooling, map_ in pairs])
