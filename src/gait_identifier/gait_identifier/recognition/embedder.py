"""Sets of silhouettes to unit-length gait embeddings, at once or as they stream in."""

import hashlib
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gait_common.errors import GaitError
from gait_common.inference.onnx_files import metadata_of, read_model, shape_of
from gait_common.inference.sessions import Arrays, open_session
from gait_common.io.downloads import named_model
from gait_common.records import SilhouetteSet
from gait_identifier.recognition.calibration import Calibration
from gait_identifier.settings import IdentifierSettings
from gait_identifier.silhouettes.cuts import CUTS, WHOLE, below, reaching

SHIPPED_MODEL = Path(__file__).parents[1] / "models" / "gaitset.onnx"
LARGEST_BATCH = 32
CHUNK = 10
"""The most silhouettes in one set of pooled maps. A window that cuts it embeds the rest again."""
STREAMED_POOLINGS = {"max": ("max",), "mean": ("mean",), "mean-max": ("mean", "max")}
"""The statistics in each pooling's maps. They come in parts of equal length."""
MERGES = {"max": (np.maximum, -1e4), "mean": (np.add, 0.0)}
"""How a statistic of two parts of a set merges, and its value for no silhouette."""


def at_cut(name: str, cut: int) -> str:
    """The name of a model's output or metadata for silhouettes that are cut there."""
    return f"{name}_{cut}" if cut else name


class Description(NamedTuple):
    embedding: np.ndarray
    """Of unit length."""
    cut: int = WHOLE
    trust: float = 1.0
    """Below 1 for a set that is unusual: damaged, short, from a strange view, or of no person."""


class GaitEmbedder:
    """With max and mean pooling the graph takes and gives pooled maps: a set can pass in parts."""

    def __init__(self, settings: IdentifierSettings) -> None:
        path = named_model(settings.model) if settings.model else SHIPPED_MODEL
        model = read_model(path)
        inputs = {value.name: shape_of(value) for value in model.graph.input}
        if "silhouettes" not in inputs:
            raise GaitError(f"{path} is not a model from `gait train gait`")
        metadata = metadata_of(model)
        if missing := {"calibration", "pooling"} - set(metadata):
            raise GaitError(f"{path} has no {min(missing)} in its metadata: see the changelog")
        self.calibrations = {
            cut: Calibration.from_json(metadata[key])
            for cut in CUTS
            if (key := at_cut("calibration", cut)) in metadata
        }
        """By the cuts that the model knows."""
        lengths = {value.name: shape_of(value)[-1] for value in model.graph.output}
        self.lengths = {cut: lengths[at_cut("embedding", cut)] for cut in self.calibrations}
        """Of its embeddings. They differ, so that those of two cuts are never compared."""
        self.fingerprint = hashlib.sha256(path.read_bytes()).hexdigest()
        self.frames_embedded = 0
        self._nothing = None
        if "earlier" in inputs:
            self._merges = [MERGES[kind] for kind in STREAMED_POOLINGS[metadata["pooling"]]]
            neutral = np.array([value for _, value in self._merges], np.float32)
            self._nothing = neutral.repeat(inputs["earlier"][0] // len(neutral))
        self._session = open_session(model.SerializeToString(), settings)
        self.device = self._session.device

    @property
    def can_stream(self) -> bool:
        return self._nothing is not None

    def embed(self, silhouettes: np.ndarray, cut: int = WHOLE) -> np.ndarray:
        return self.describe(silhouettes, cut).embedding

    def describe(self, silhouettes: np.ndarray, cut: int = WHOLE) -> Description:
        """`silhouettes` is (n, 64, 44), of 0 and 1. What is above `cut` is left out."""
        return self.extend(silhouettes, [], cut)[0]

    def extend(
        self, silhouettes: np.ndarray, earlier: list[np.ndarray], cut: int = WHOLE
    ) -> tuple[Description, np.ndarray]:
        """These and earlier parts together, and the pooled maps of these."""
        self.frames_embedded += len(silhouettes)
        frames = below(silhouettes, cut).astype(np.float32, order="C")
        if self._nothing is None:
            return _description(self._session.run({"silhouettes": frames}), cut), np.empty(0)
        own, everything = self._nothing, reduce(self._merge, earlier, self._nothing)
        for first in range(0, len(frames), LARGEST_BATCH):
            inputs = {"silhouettes": frames[first : first + LARGEST_BATCH], "earlier": everything}
            outputs = self._session.run(inputs)
            own, everything = (self._merge(maps, outputs["pooled"]) for maps in (own, everything))
        return _description(outputs, cut), own

    def _merge(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        pairs = np.stack([first, second]).reshape(2, len(self._merges), -1).swapaxes(0, 1)
        return np.concatenate(
            [merge(*pair) for (merge, _), pair in zip(self._merges, pairs, strict=True)]
        )


def _description(outputs: Arrays, cut: int) -> Description:
    trust = outputs.get(at_cut("trust", cut), np.ones(1))
    return Description(outputs[at_cut("embedding", cut)][0], cut, float(trust[0]))


class StreamingSet:
    """Passes each silhouette through the frame network once, and pools over a window of chunks."""

    def __init__(self, embedder: GaitEmbedder, cut: int = WHOLE) -> None:
        self._embedder, self._cut = embedder, cut
        self._chunks: dict[int, np.ndarray] = {}
        """Pooled maps, by the number of their first silhouette."""
        self._next_number = 0

    def update(self, newest: SilhouetteSet) -> Description | None:
        """None if nothing in the set is new."""
        end = newest.first_number + len(newest.silhouettes)
        if end < self._next_number:  # The accumulator was restarted, and counts from 0 again.
            self._chunks, self._next_number = {}, 0
        if end == self._next_number:
            return None
        self._next_number, embedded_to = end, self._next_number
        if not self._embedder.can_stream:
            return self._embedder.describe(reaching(newest.silhouettes, self._cut), self._cut)
        self._chunks = {n: maps for n, maps in self._chunks.items() if n >= newest.first_number}
        kept_from = min(self._chunks, default=end)
        missing = [(newest.first_number, kept_from), (embedded_to, end)][: 1 + bool(self._chunks)]
        described = None
        for start, stop in missing:
            for first in range(start, stop, CHUNK):
                part = newest.silhouettes[
                    first - newest.first_number : min(first + CHUNK, stop) - newest.first_number
                ]
                if len(part := reaching(part, self._cut)):
                    described, self._chunks[first] = self._embedder.extend(
                        part, list(self._chunks.values()), self._cut
                    )
        return described
