"""One run of training: a model's networks, each with its checkpoint, and who is held out."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gait_common.errors import GaitError
from gait_common.io.files import replacing
from gait_common.training.loop import Schedule, fit
from gait_identifier.datasets import Walk
from gait_identifier.training.batches import Batch, SetSampler, StepBatches
from gait_identifier.training.facing import FaceOneWay
from gait_identifier.training.learner import GaitLearner
from gait_identifier.training.presets import Member
from gait_identifier.training.recipe import Recipe

SHORTEST_WALK = 10
FACING_STEPS = 800
COOLING = 0.1
"""Of a network's steps."""


class Run:
    """Whatever it has done is in `out`, so a new one goes on from there."""

    def __init__(
        self,
        walks: list[Walk],
        members: Sequence[Member],
        held_out: int,
        device: torch.device,
        out: Path,
    ) -> None:
        self._members, self.device, self._out = members, device, out
        walks = [walk for walk in walks if len(walk) >= SHORTEST_WALK]
        labels = {name: label for label, name in enumerate(sorted({w.person for w in walks}))}
        unseen = _held_out_people(walks, held_out)
        self.held_out = [walk for walk in walks if walk.person in unseen]
        self.first_part = SetSampler([walk for walk in walks if walk.person not in unseen], labels)
        self.everyone = SetSampler(walks, labels)
        torch.manual_seed(0)
        self.learners = [GaitLearner(member.config, len(labels)) for member in members]
        self.facing = self._fit_facing(out / "facing.pt")

    def train(self, index: int, sampler: SetSampler, until: float) -> None:
        """One network, to that share of its steps."""
        self._fit(index, sampler, self._members[index].recipe, self._checkpoint(index), until)

    def cool_down(self, index: int, done: float) -> None:
        """Brings a copy of a network, at that share of its steps, to an early end.

        Look-alikes grow more alike as the rate falls, so only a finished network can be calibrated.
        """
        recipe, copy = self._members[index].recipe, self._out / f"held_out-{index + 1}.pt"
        if not copy.exists():
            with replacing(copy) as draft:
                shutil.copyfile(self._checkpoint(index), draft)
        steps = round(recipe.steps * min(done + COOLING, 1))
        self._fit(index, self.first_part, replace(recipe, steps=steps), copy, 1.0)

    def _checkpoint(self, index: int) -> Path:
        return self._out / f"gait-{index + 1}.pt"

    def _fit(
        self, index: int, sampler: SetSampler, recipe: Recipe, checkpoint: Path, until: float
    ) -> None:
        learner = self.learners[index]
        learner.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.facing.to(self.device)
        batches: Iterator[Batch] | None = None

        def batch_loss(_random: np.random.Generator, done: float) -> Tensor:
            nonlocal batches
            if batches is None:
                first, in_parallel = round(done * recipe.steps), self.device.type == "cuda"
                batches = StepBatches(sampler, recipe, index).starting_at(first, in_parallel)
            sets, people, cuts = (part.to(self.device) for part in next(batches))
            return learner(self.facing(sets.float()), people, cuts)

        schedule = Schedule(recipe.steps, kernel_rate=0.025, other_rate=5e-3)
        fit(learner, batch_loss, schedule, checkpoint, until)

    def _fit_facing(self, path: Path) -> FaceOneWay:
        facing, random, draw = FaceOneWay(), np.random.default_rng(0), self.first_part.draw
        recipe = self._members[0].recipe
        if not path.exists():
            facing.fit(
                lambda: draw(random, 32, 1, 4, recipe.shares_by_cut).sets.flatten(0, 1).float(),
                min(recipe.steps, FACING_STEPS),
            )
            with replacing(path) as draft, draft.open("wb") as file:
                torch.save(facing.state_dict(), file)
        facing.load_state_dict(torch.load(path))
        return facing


def _held_out_people(walks: list[Walk], wanted: int) -> list[str]:
    counts = Counter(walk.person for walk in walks)
    candidates = sorted(person for person in counts if counts[person] > 1)
    # Spread over the list, since neighbours in it were often recorded together.
    count = min(wanted, max(len(counts) // 4, 2))
    held_out = candidates[:: -max(len(candidates) // count, 1)][:count]
    if len(counts) < 4 or len(held_out) < 2:
        raise GaitError(
            f"training needs 4 people with walks of {SHORTEST_WALK} silhouettes or more, "
            "and two walks each of at least two of them"
        )
    return held_out
