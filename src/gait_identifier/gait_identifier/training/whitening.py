"""A closed-form last step, fitted on the training people: from parts to embeddings."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_identifier.silhouettes.cuts import WHOLE


@dataclass(frozen=True)
class WhiteningNumbers:
    """Chosen on held-out people."""

    shrinkage: float = 0.1
    legs_from: float = 45.0
    leg_weight: float = 1.4
    """Clothes change the legs least, so the parts below that row count for more."""
    common_directions: int = 32
    damping: float = 0.4
    """Views, coats and builds move many parts at once, which makes strangers alike. At 1, that
    many directions would be levelled, and people would no longer be known across views."""
    own_directions: int = 128
    own_damping: float = 0.7
    """The same, after that, for the directions in which one person's walks differ: all that the
    view, a coat or a wrong size adds to two strangers' likeness."""


WHITENING = WhiteningNumbers()


def _less_own_mean(values: Tensor, people: Tensor) -> Tensor:
    residuals = values.clone()
    for person in people.unique():
        residuals[people == person] -= residuals[people == person].mean(0)
    return residuals


class _Damping(nn.Module):
    """Shrinks the strongest directions of some samples, and gives unit vectors."""

    def __init__(self, samples: Tensor, count: int, damping: float) -> None:
        super().__init__()
        count = min(count, len(samples) // 4)
        _, strengths, directions = torch.svd_lowrank(samples, q=2 * count + 1, niter=4)
        kept = (strengths[count] / strengths[:count].clamp_min(1e-9)) ** damping
        self.directions = nn.Buffer(directions[:, :count] * (1 - kept).clamp_min(0).sqrt())

    def forward(self, values: Tensor) -> Tensor:
        return functional.normalize(values - (self.directions @ (values @ self.directions).T).T)


class Whitening(nn.Module):
    """One set's parts to a unit vector and a trust for each cut."""

    def __init__(
        self, parts: dict[int, Tensor], people: dict[int, Tensor], part_rows: Tensor
    ) -> None:
        """Some sets' parts and whose they are, by cut."""
        super().__init__()
        residuals = _less_own_mean(parts[WHOLE], people[WHOLE])
        spread, axes = torch.linalg.eigh(torch.einsum("npi,npj->pij", residuals, residuals))
        spread = spread.clamp_min(0) + WHITENING.shrinkage * spread.mean(1, keepdim=True) + 1e-9
        matrices = axes / spread.sqrt()[:, None]
        # Shrinks, in each part, the directions in which one person's walks differ.
        self.matrices = nn.Parameter(matrices / matrices.abs().amax((1, 2), keepdim=True))
        self.cuts = nn.ModuleList(
            _AtCut(self._whitened(some).detach(), people[cut], part_rows, cut)
            for cut, some in parts.items()
        )

    def _whitened(self, parts: Tensor) -> Tensor:
        return (parts.transpose(0, 1) @ self.matrices).transpose(0, 1)

    def forward(self, parts: Tensor) -> list[Tensor]:
        whitened = self._whitened(parts)
        return [output for at_cut in self.cuts for output in at_cut(whitened)]


class _AtCut(nn.Module):
    def __init__(self, parts: Tensor, people: Tensor, part_rows: Tensor, cut: int) -> None:
        super().__init__()
        self.seen = nn.Buffer((part_rows[:, 0] >= cut).nonzero()[:, 0])
        are_legs = part_rows[self.seen].mean(1) > WHITENING.legs_from
        self.weights = nn.Buffer(torch.where(are_legs, WHITENING.leg_weight, 1.0)[:, None])
        self.mean = nn.Buffer(parts[:, self.seen].mean(0))
        centred = parts[:, self.seen] - self.mean
        self.usual = nn.Buffer(centred.norm(dim=2).median(0).values.clamp_min(1e-9))
        values = self._joined(centred)
        self.common = _Damping(values, WHITENING.common_directions, WHITENING.damping)
        residuals = _less_own_mean(self.common(values), people)
        self.own = _Damping(residuals, WHITENING.own_directions, WHITENING.own_damping)

    def _joined(self, centred: Tensor) -> Tensor:
        return (functional.normalize(centred, dim=2) * self.weights).flatten(1)

    def forward(self, parts: Tensor) -> tuple[Tensor, Tensor]:
        centred = parts[:, self.seen] - self.mean
        embedding = self.own(self.common(self._joined(centred)))
        # Two sets that are both far from the usual are alike for that alone.
        strangeness = (centred.norm(dim=2) / self.usual).mean(1).clamp_min(1)
        return embedding.reshape(1, len(self.own.directions)), 1 / strangeness
