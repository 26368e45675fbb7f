"""A closed-form last step: shrinks the directions in which one person's walks differ."""

import torch
from torch import Tensor, nn
from torch.nn import functional

SHRINKAGE = 0.1
NUISANCE_DIRECTIONS = 64
LEGS_FROM, LEG_WEIGHT = 0.62, 1.75
"""Clothes change the legs least, so the parts below this share of the height count for more."""


def _within_person(values: Tensor, people: Tensor) -> Tensor:
    residuals = values.clone()
    for person in people.unique():
        residuals[people == person] -= values[people == person].mean(0)
    return residuals


def _unit(values: Tensor) -> Tensor:
    return functional.normalize(values, dim=-1)


class Whitening(nn.Module):
    """(sets, parts, values) to unit vectors, fitted on the training people's embeddings."""

    def __init__(self, parts: Tensor, people: Tensor, part_centres: Tensor) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.where(part_centres > LEGS_FROM, LEG_WEIGHT, 1.0)[:, None])
        residuals = _within_person(parts, people)
        spread, axes = torch.linalg.eigh(torch.einsum("npi,npj->pij", residuals, residuals))
        spread = spread / len(parts)
        spread = spread.clamp_min(0) + SHRINKAGE * spread.mean(1, keepdim=True) + 1e-12
        self.mean = nn.Parameter(parts.mean(0))
        matrices = axes / spread.sqrt()[:, None]
        self.matrices = nn.Parameter(matrices / matrices.abs().amax((1, 2), keepdim=True))
        # Views and coats move many parts at once, which per-part matrices cannot see.
        residuals = _within_person(self._per_part(parts).detach(), people)
        count = min(NUISANCE_DIRECTIONS, len(parts) // 4)
        _, strengths, directions = torch.svd_lowrank(residuals, q=2 * count + 1, niter=4)
        damping = (1 - strengths[count] / strengths[:count].clamp_min(1e-9)).clamp_min(0)
        self.nuisance = nn.Parameter(directions[:, :count] * damping.sqrt())

    def _per_part(self, parts: Tensor) -> Tensor:
        whitened = (parts - self.mean).transpose(0, 1) @ self.matrices
        return (_unit(whitened.transpose(0, 1)) * self.weights).flatten(1)

    def forward(self, parts: Tensor) -> Tensor:
        values = self._per_part(parts)
        return _unit(values - functional.linear(values @ self.nuisance, self.nuisance))
