"""Who of the enrolled people a walker is, if anyone."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gait_identifier.calibration import Calibration


@dataclass(frozen=True)
class Answer:
    name: str | None
    nearest: str | None
    probability: float


class Roster:
    def __init__(self, walks: list[tuple[str, np.ndarray]]) -> None:
        walks = sorted(walks, key=lambda walk: walk[0])
        owners = [name for name, _ in walks]
        self.names = list(dict.fromkeys(owners))
        self._starts = np.flatnonzero(
            [a != b for a, b in zip([None, *owners], owners, strict=False)]
        )
        self._embeddings = np.array([embedding for _, embedding in walks])

    def similarities(self, embedding: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(self._embeddings @ embedding, self._starts)

    def answer(
        self, embedding: np.ndarray, calibration: Calibration, name_probability: float
    ) -> Answer:
        if not self.names:
            return Answer(None, None, 0.0)
        odds = calibration.log_odds(self.similarities(embedding)) - np.log(len(self.names))
        probabilities = softmax(np.append(odds, 0.0))[:-1]
        best = int(odds.argmax())
        nearest, probability = self.names[best], float(probabilities[best])
        return Answer(nearest if probability >= name_probability else None, nearest, probability)
