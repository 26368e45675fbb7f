"""From the similarity of two gait embeddings to the odds that they are of one person."""

import json
from dataclasses import asdict, dataclass

import numpy as np


@dataclass(frozen=True)
class Calibration:
    slope: float = 20.0
    threshold: float = 0.5

    def log_odds(self, similarity: np.ndarray) -> np.ndarray:
        return self.slope * (similarity - self.threshold)


@dataclass(frozen=True)
class Calibrations:
    clean: Calibration = Calibration()
    detected: Calibration = Calibration()

    @staticmethod
    def from_json(text: str) -> "Calibrations":
        return Calibrations(
            **{
                kind: Calibration(**values)
                for kind, values in json.loads(text).items()
                if isinstance(values, dict)
            }
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self))
