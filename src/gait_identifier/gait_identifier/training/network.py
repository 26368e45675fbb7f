"""GaitSet (Chao et al. 2019): frame network, set pooling, MGP and HPM."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_common.silhouette_bits import WIDTH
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


def _stages(config: GaitSetConfig) -> list[nn.Sequential]:
    stages, channels, columns = [], 1, WIDTH
    for layers in config.stages:
        stage = nn.Sequential()
        for layer in layers:
            sizes = (channels, layer.channels)
            if layer.whole_rows:
                kernel, columns = (layer.kernel, columns), 1
                stage.append(RowConvolution(*sizes, kernel, layer.stride, bias=False))
            else:
                padding, columns = layer.kernel // 2, math.ceil(columns / layer.stride[1])
                stage.append(nn.Conv2d(*sizes, layer.kernel, layer.stride, padding, bias=False))
            if config.batch_norm:
                stage.append(nn.BatchNorm2d(layer.channels))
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
        centres = [(strip + 0.5) / count for count in config.strips for strip in range(count)]
        self.part_centres = torch.tensor(centres * (2 if config.mgp else 1))
        """From 0 at the head to 1 at the feet."""
        self.parts = len(self.part_centres)
        widths = [stage[-1].channels for stage in config.stages]
        self.stages = nn.ModuleList(_stages(config))
        pooled_widths = widths if config.mgp else widths[-1:]
        self.poolings = nn.ModuleList(SetPooling(config.pooling, w) for w in pooled_widths)
        self.pyramid = HorizontalPyramid(widths[-1], config)
        if config.mgp:
            self.mgp_stages = nn.ModuleList(_stages(config)[1:])
            self.mgp_pyramid = HorizontalPyramid(widths[-1], config)

    def pool(self, sets: Tensor) -> list[Tensor]:
        """Everything that depends on single frames: the set-level map of each pooled stage."""
        if self.config.gei:
            sets = sets.mean(1, keepdim=True)
        # One channel fits either layout; this makes it channels-last, as the weights are.
        features = sets.flatten(0, 1)[..., None].permute(0, 3, 1, 2)
        maps = []
        for stage in self.stages:
            features = stage(features)
            maps.append(features.reshape(sets.shape[0], -1, *features.shape[1:]))
        pooled_maps = maps[-len(self.poolings) :]
        return [pooling(map_) for pooling, map_ in zip(self.poolings, pooled_maps, strict=True)]

    def describe(self, pooled: list[Tensor]) -> Tensor:
        parts = [self.pyramid(pooled[-1])]
        if self.config.mgp:
            features = pooled[0]
            for stage, same_level in zip(self.mgp_stages, pooled[1:], strict=True):
                features = stage(features) + same_level
            parts.append(self.mgp_pyramid(features))
        return torch.cat(parts, 1)

    def forward(self, sets: Tensor) -> Tensor:
        return self.describe(self.pool(sets))
