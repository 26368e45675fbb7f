"""Batches of p people with k sets each."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from gait_identifier.datasets import Walk
from gait_identifier.training.augment import augment, without_top
from gait_identifier.training.recipe import Recipe

CYCLE = 28
"""Frames of about two steps."""
FOLLOWERS_VIEWS, FOLLOWERS_WEIGHT = ("000", "180"), 1.6
"""CASIA-B's hardest views are the ones that a robot has."""


class Batch(NamedTuple):
    sets: Tensor
    people: Tensor
    cuts: Tensor


def spread_frames(length: int, count: int, random: np.random.Generator) -> np.ndarray:
    """Evenly over a cycle or more, so that a few frames show all of the step."""
    span = random.integers(min(length, CYCLE), length + 1)
    places = (np.arange(count) + random.random(count)) * span / count
    return random.integers(length - span + 1) + places.astype(int)


class SetSampler:
    def __init__(self, walks: list[Walk], labels: dict[str, int]) -> None:
        self._walks: dict[int, list[Walk]] = defaultdict(list)
        for walk in walks:
            self._walks[labels[walk.person]].append(walk)
        # Coats and bags are the hard part and the rare one: draw each condition equally often.
        counts = Counter(walk.condition for walk in walks)
        self._weights = {
            person: np.array(
                [FOLLOWERS_WEIGHT ** (w.view in FOLLOWERS_VIEWS) / counts[w.condition] for w in own]
            )
            for person, own in self._walks.items()
        }

    def draw(
        self,
        random: np.random.Generator,
        people: int,
        sets: int,
        frames: int,
        cut_shares: Mapping[int, float],
    ) -> Batch:
        chosen = random.permutation(list(self._walks))[:people].repeat(sets)
        cuts = random.choice(list(cut_shares), len(chosen), p=list(cut_shares.values()))
        batch = []
        for person, rows in zip(chosen, cuts, strict=True):
            weights = self._weights[person]
            walk = self._walks[person][random.choice(len(weights), p=weights / weights.sum())]
            silhouettes = walk.silhouettes(spread_frames(len(walk), frames, random))
            batch.append(without_top(augment(silhouettes, random), rows, random))
        return Batch(
            torch.from_numpy(np.stack(batch)), torch.from_numpy(chosen), torch.tensor(cuts)
        )


class StepBatches(Dataset[Batch]):
    """Each step's batch depends on its number alone, so any process can draw it."""

    def __init__(self, sampler: SetSampler, recipe: Recipe, seed: int) -> None:
        self._sampler, self._recipe, self._seed = sampler, recipe, seed

    def __getitem__(self, step: int) -> Batch:
        recipe, random = self._recipe, np.random.default_rng([self._seed, step])
        frames = recipe.frames_at(step / recipe.steps)
        return self._sampler.draw(random, recipe.people, recipe.sets, frames, recipe.shares_by_cut)

    def starting_at(self, step: int, in_parallel: bool) -> Iterator[Batch]:
        """A GPU would wait for one core to draw."""
        workers = len(os.sched_getaffinity(0)) - 1 if in_parallel else 0
        steps = range(step, self._recipe.steps)
        return iter(DataLoader(self, batch_size=None, sampler=steps, num_workers=workers))
