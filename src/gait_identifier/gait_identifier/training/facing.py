"""Mirrors each silhouette to face one way, so that the walking direction does not matter.

CASIA-B's people all walk to the left. Mirrored copies in training would spend half of a small
network on the other direction; a linear template that tells the two apart costs almost nothing.
"""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from gait_common.silhouette_bits import HEIGHT, WIDTH


def _mirrored(silhouettes: Tensor) -> Tensor:
    # Alignment puts the centre of mass in column 22, not between 21 and 22.
    return silhouettes.flip(-1).roll(1, -1)


class FaceOneWay(nn.Module):
    template: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("template", torch.zeros(HEIGHT, WIDTH))

    def fit(self, silhouettes: Tensor) -> None:
        asymmetry = (silhouettes - _mirrored(silhouettes)).flatten(1).numpy()
        signs = np.resize([1.0, -1.0], len(asymmetry)).astype(np.float32)
        model = LogisticRegression(C=0.02, fit_intercept=False, max_iter=200)
        model.fit(asymmetry * signs[:, None], signs)
        self.template.copy_(torch.from_numpy(model.coef_).view(HEIGHT, WIDTH))

    def forward(self, silhouettes: Tensor) -> Tensor:
        mirrored = _mirrored(silhouettes)
        score = ((silhouettes - mirrored) * self.template).sum((-2, -1), keepdim=True)
        return torch.where(score >= 0, silhouettes, mirrored)
