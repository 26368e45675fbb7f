"""Batches of p people with k sets each."""

from collections import Counter, defaultdict

import numpy as np
import torch
from torch import Tensor

from gait_identifier.datasets import Walk
from gait_identifier.training.augment import augment


class SetSampler:
    def __init__(self, walks: list[Walk], labels: dict[str, int]) -> None:
        self._walks: dict[int, list[Walk]] = defaultdict(list)
        for walk in walks:
            self._walks[labels[walk.person]].append(walk)
        # Coats and bags are the hard part and the rare one: draw each condition equally often.
        counts = Counter(walk.condition for walk in walks)
        self._weights = {
            person: np.array([1 / counts[walk.condition] for walk in own])
            for person, own in self._walks.items()
        }

    def draw(
        self, random: np.random.Generator, people: int, sets: int, frames: int
    ) -> tuple[Tensor, Tensor]:
        chosen = random.permutation(list(self._walks))[:people].repeat(sets)
        batch = []
        for person in chosen:
            weights = self._weights[person]
            walk = self._walks[person][random.choice(len(weights), p=weights / weights.sum())]
            picked = random.choice(len(walk), frames, replace=len(walk) < frames)
            batch.append(augment(walk.silhouettes(picked), random))
        return torch.from_numpy(np.stack(batch)).float(), torch.from_numpy(chosen)
