"""Who of the enrolled people a walker is, if anyone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, softmax

from gait_identifier.recognition.calibration import Calibration, discounted

MORE_STRANGERS = 9
FEWEST_STRANGERS = 24
"""With fewer, a small gallery would give a name to the most alike of the held-out people."""
BEST_WALK = 0.8
"""Its share in a name's similarity, beside the mean walk's. Chosen on held-out people."""


@dataclass(frozen=True)
class Answer:
    name: str | None
    """None is "nobody I know"."""
    nearest: str | None
    probability: float
    """That the walker is `nearest`."""
    log_odds: float
    """The same without the prior against any one name: for whoever is looking for that person."""


NO_ANSWER = Answer(None, None, 0.0, 0.0)


class Roster:
    """The enrolled embeddings in memory, laid out for one matrix product a look-up."""

    def __init__(self, walks: Iterable[tuple[str, np.ndarray]]) -> None:
        ordered = sorted(walks, key=lambda walk: walk[0])
        starts: dict[str, int] = {}
        for index, (name, _) in enumerate(ordered):
            starts.setdefault(name, index)
        self.names, self._starts = list(starts), list(starts.values())
        self._walks = np.array([embedding for _, embedding in ordered])
        if ordered:
            self._sum_lengths = np.linalg.norm(np.add.reduceat(self._walks, self._starts), axis=1)

    def similarities(self, embedding: np.ndarray) -> np.ndarray:
        """Per name. A new view improves the best walk's cosine, and any walk the mean walk's."""
        cosines = self._walks @ embedding
        to_mean = np.add.reduceat(cosines, self._starts) / self._sum_lengths
        return to_mean + BEST_WALK * (np.maximum.reduceat(cosines, self._starts) - to_mean)

    def answer(
        self,
        embedding: np.ndarray,
        calibration: Calibration,
        name_probability: float,
        trust: float = 1.0,
    ) -> Answer:
        if not self.names:
            return NO_ANSWER
        count, odds = (
            len(self.names),
            calibration.log_odds(discounted(self.similarities(embedding), trust)),
        )
        best = int(odds.argmax())
        # In the prior, strangers outnumber the enrolled. So a larger gallery asks for a closer
        # match, and does not name more of them.
        strangers = max(count + MORE_STRANGERS, FEWEST_STRANGERS)
        probability = float(softmax(np.append(odds, np.log(strangers)))[best])
        # Whoever looks for this name weighs it against a stranger or any of the others.
        rivals = np.append(np.delete(odds, best), np.log(count))
        anyone_else = logsumexp(rivals) - np.log(2 * count - 1)
        nearest = self.names[best]
        name = nearest if probability >= name_probability else None
        return Answer(name, nearest, probability, float(odds[best] - anyone_else))
