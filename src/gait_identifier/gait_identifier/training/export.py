"""A run's networks as the one ONNX graph that the run time uses."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gait_common.io.progress import with_progress
from gait_common.training.export import export_onnx
from gait_identifier.recognition.calibration import Calibration
from gait_identifier.recognition.embedder import STREAMED_POOLINGS, at_cut
from gait_identifier.silhouettes.cuts import CUTS, WHOLE
from gait_identifier.training.batches import SetSampler
from gait_identifier.training.facing import FaceOneWay
from gait_identifier.training.network import GaitSet
from gait_identifier.training.run import Run
from gait_identifier.training.whitening import Whitening

WHITENING_FRAMES = 24


class JoinedNetworks(nn.Module):
    """Sets to all the networks' parts."""

    def __init__(self, facing: FaceOneWay, networks: Sequence[GaitSet]) -> None:
        super().__init__()
        self.facing, self.networks = facing, list(networks)
        self._registered = nn.ModuleList(networks)

    @property
    def streamed_pooling(self) -> str | None:
        """The one that has the statistics of all their poolings, if these stream."""
        kinds = {network.config.pooling for network in self.networks}
        if kinds - set(STREAMED_POOLINGS) or any(network.config.gei for network in self.networks):
            return None
        return kinds.pop() if len(kinds) == 1 else "mean-max"

    def forward(self, sets: Tensor) -> Tensor:
        facing_left = self.facing(sets)
        return torch.cat([network(facing_left) for network in self.networks], 1)


class WholeSetModel(nn.Module):
    def __init__(self, joined: JoinedNetworks, whitening: Whitening) -> None:
        super().__init__()
        self.joined, self.whitening = joined, whitening

    def forward(self, silhouettes: Tensor) -> list[Tensor]:
        return self.whitening(self.joined(silhouettes[None]))


class StreamingModel(nn.Module):
    """Maxima and sums are associative, so the pooled maps of earlier frames stand in for them."""

    def __init__(self, joined: JoinedNetworks, whitening: Whitening, pooling: str) -> None:
        super().__init__()
        self.joined, self.whitening = joined, whitening
        self.statistics = STREAMED_POOLINGS[pooling]

    def pool(self, silhouettes: Tensor) -> tuple[list[Tensor], list[tuple[int, ...]]]:
        """Each statistic of all the maps as one vector, whose last value counts; and the shapes."""
        frames = self.joined.facing(silhouettes)[None]
        maps = [one[0] for network in self.joined.networks for one in network.frame_maps(frames)]
        values = functional.pad(torch.cat([one.flatten(1) for one in maps], 1), (0, 1), value=1.0)
        pooled = [values.sum(0) if name == "mean" else values.amax(0) for name in self.statistics]
        return pooled, [(1, *(int(side) for side in one.shape[1:])) for one in maps]

    def forward(self, silhouettes: Tensor, earlier: Tensor) -> list[Tensor]:
        pooled, shapes = self.pool(silhouettes)
        by_statistic = []
        for name, own, before in zip(
            self.statistics, pooled, earlier.chunk(len(pooled)), strict=True
        ):
            both = own + before if name == "mean" else torch.maximum(own, before)
            pieces = (both[:-1] / both[-1]).split([math.prod(shape) for shape in shapes])
            by_statistic.append([p.reshape(shape) for p, shape in zip(pieces, shapes, strict=True)])
        by_map = (
            dict(zip(self.statistics, one, strict=True)) for one in zip(*by_statistic, strict=True)
        )
        parts = [network.describe_statistics(by_map) for network in self.joined.networks]
        return [*self.whitening(torch.cat(parts, 1)), torch.cat(pooled)]


class GaitExport:
    """The networks as they are now, whitened for the sampler's people."""

    @torch.no_grad()
    def __init__(self, run: Run, sampler: SetSampler, sets_per_person: int) -> None:
        joined = JoinedNetworks(run.facing, [learner.network for learner in run.learners]).eval()
        random, parts, people = np.random.default_rng(0), {}, {}
        for cut in CUTS:
            rounds = range(sets_per_person if cut == WHOLE else sets_per_person // 2)
            batches = [sampler.draw(random, 128, 1, WHITENING_FRAMES, {cut: 1}) for _ in rounds]
            sets = torch.cat([batch.sets for batch in batches]).split(4)
            parts[cut] = torch.cat(
                [
                    joined(few.to(run.device).float()).cpu()
                    for few in with_progress(sets, "whitening")
                ]
            )
            people[cut] = torch.cat([batch.people for batch in batches])
        torch.manual_seed(0)
        part_rows = torch.cat([network.part_rows for network in joined.networks])
        self._joined, self._whitening = joined.cpu(), Whitening(parts, people, part_rows)
        self._example = sampler.draw(random, 1, 1, 8, {WHOLE: 1}).sets[0].float()

    @torch.no_grad()
    def write(self, calibrations: dict[int, Calibration], path: Path) -> None:
        inputs = {"silhouettes": self._example}
        outputs = [at_cut(name, cut) for cut in CUTS for name in ("embedding", "trust")]
        model: nn.Module = WholeSetModel(self._joined, self._whitening)
        if pooling := self._joined.streamed_pooling:
            model = streaming = StreamingModel(self._joined, self._whitening, pooling)
            inputs["earlier"] = torch.cat(streaming.pool(self._example.roll(1, -2))[0])
            outputs.append("pooled")
        metadata = {at_cut("calibration", cut): one.to_json() for cut, one in calibrations.items()}
        metadata["pooling"] = pooling or "of the whole set"
        export_onnx(model, inputs, outputs, ["silhouettes"], metadata, path)
