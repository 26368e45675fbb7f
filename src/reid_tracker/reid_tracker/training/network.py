"""The paper's shape: a block on the crop, plus ROI features, a second block, and 256 values."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from reid_tracker.training.layers import Convolution, OmniScaleBlock

ROI_SHAPE = (64, 12, 6)
FEATURE_VALUES = 256
HIDDEN_VALUES = 512


@dataclass(frozen=True)
class Layer:
    channels: int
    kernel: int = 1
    stride: int = 1
    omni_scale: bool = False
    pool: str = ""
    """After the layer, "max" or "mean" halves the map."""


@dataclass(frozen=True)
class ReidConfig:
    crop_height: int
    first_block: tuple[Layer, ...]
    second_block: tuple[Layer, ...]
    stripes: int = 0
    """With none, the pooled map is the feature, as in the paper."""


def _omni_scale_stage(channels: int, pool: str = "") -> tuple[Layer, ...]:
    block = Layer(channels, omni_scale=True)
    return block, block, Layer(channels, pool=pool)


PRESETS = {
    # OSNet x0.25's layers, so that it can be the start, on 56% of its pixels.
    "light": ReidConfig(
        crop_height=192,
        first_block=(
            Layer(16, kernel=7, stride=2, pool="max"),
            *_omni_scale_stage(64, "mean"),
            *_omni_scale_stage(96, "mean"),
        ),
        second_block=_omni_scale_stage(128),
        stripes=4,
    ),
    "paper": ReidConfig(
        crop_height=64,
        first_block=(Layer(512), Layer(256, kernel=3), Layer(256)),
        second_block=(Layer(256), Layer(256, kernel=3), Layer(256)),
    ),
}


def _block(channels: int, layers: tuple[Layer, ...]) -> nn.Sequential:
    block = nn.Sequential()
    for layer in layers:
        if layer.omni_scale:
            block.append(OmniScaleBlock(channels, layer.channels))
        else:
            block.append(Convolution(channels, layer.channels, layer.kernel, layer.stride))
            block.append(nn.ReLU(inplace=True))
        if layer.pool:
            block.append(nn.MaxPool2d(3, 2, 1) if layer.pool == "max" else nn.AvgPool2d(2))
        channels = layer.channels
    return block


class StripedHead(nn.Module):
    """The whole body through a hidden layer, plus what is at which height."""

    def __init__(self, channels: int, stripes: int) -> None:
        super().__init__()
        self.stripes = stripes
        self.hidden = nn.Linear(channels, HIDDEN_VALUES)
        self.from_hidden = nn.Linear(HIDDEN_VALUES, FEATURE_VALUES)
        self.from_stripes = nn.Linear(channels * stripes, FEATURE_VALUES, bias=False)
        nn.init.zeros_(self.from_stripes.weight)

    def forward(self, rows: Tensor) -> Tensor:
        whole = self.from_hidden(self.hidden(rows.mean(2)).relu())
        stripes = rows.reshape(-1, rows.shape[1], self.stripes, rows.shape[2] // self.stripes)
        return whole + self.from_stripes(stripes.mean(3).flatten(1))


class ReidNetwork(nn.Module):
    """Normalised RGB crops and ROI features to 256 values. ROI features of zero add nothing."""

    def __init__(self, config: ReidConfig) -> None:
        super().__init__()
        middle, last = config.first_block[-1].channels, config.second_block[-1].channels
        self.first_block = _block(3, config.first_block)
        self.second_block = _block(middle, config.second_block)
        self.roi_projection = nn.Linear(ROI_SHAPE[0], middle, bias=False)
        nn.init.zeros_(self.roi_projection.weight)
        self.head = StripedHead(last, config.stripes) if config.stripes else None

    def rows(self, crops: Tensor, roi_features: Tensor) -> Tensor:
        """The second block's map, pooled across."""
        features = self.first_block(crops)
        roi = self.roi_projection(roi_features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        if roi.shape[2:] != features.shape[2:]:
            roi = functional.interpolate(roi, features.shape[2:], mode="bilinear")
        return self.second_block(features + roi).mean(3)

    def forward(self, crops: Tensor, roi_features: Tensor) -> Tensor:
        rows = self.rows(crops, roi_features)
        values = rows.mean(2) if self.head is None else self.head(rows)
        return values / torch.linalg.vector_norm(values, dim=1, keepdim=True)
