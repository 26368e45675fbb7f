"""Mirrors each silhouette to face one way, so that the walking direction does not matter.

CASIA-B's people all walk to the left. Mirrored copies in training would spend half of a small
network on the other direction; a tiny one that tells the two apart costs almost nothing.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

CLEARLY_TURNED = 1.5
"""Log odds. Someone seen from behind faces neither way, and their asymmetry is theirs to keep."""


def _mirrored(silhouettes: Tensor) -> Tensor:
    # Alignment puts the centre of mass in column 22, not between 21 and 22.
    return silhouettes.flip(-1).roll(1, -1)


class FaceOneWay(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.turned = nn.Sequential(
            nn.Conv2d(1, 8, 4, stride=4),
            nn.ReLU(),
            nn.Conv2d(8, 16, 3),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(16 * 14 * 9, 1, bias=False),
        ).requires_grad_(False)

    def fit(self, draw_silhouettes: Callable[[], Tensor], steps: int) -> None:
        """The way that most of the drawn silhouettes face becomes the one way."""
        optimizer = torch.optim.AdamW(self.requires_grad_().parameters(), 1e-2)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
        for _ in range(steps):
            functional.softplus(self._odds_of_turned(draw_silhouettes())).mean().backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        self.requires_grad_(False)

    def forward(self, silhouettes: Tensor) -> Tensor:
        frames = silhouettes.flatten(0, -3)
        is_turned = self._odds_of_turned(frames)[:, None] > CLEARLY_TURNED
        return torch.where(is_turned, _mirrored(frames), frames).reshape_as(silhouettes)

    def _odds_of_turned(self, frames: Tensor) -> Tensor:
        odds: Tensor = self.turned(frames[:, None]) - self.turned(_mirrored(frames)[:, None])
        return odds
