"""What the target looks like, against what everyone else does."""

import numpy as np

from reid_tracker.target.mixture import SHARPNESS, Mixture
from reid_tracker.target.sampler import diverse_samples

REMEMBERED_VIEWS = 60
REMEMBERED_BYSTANDERS = 200
NEAREST_VIEWS = 3
CHANCE = 1.0
COMMONNESS = 0.25
USUAL_BYSTANDER_SIMILARITY = 0.4


class ViewMemory:
    """A bounded set of features that stays diverse."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self.views = np.empty((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self.views)

    def add(self, feature: np.ndarray) -> None:
        self.views = np.vstack([self.views.reshape(-1, len(feature)), feature])
        if len(self) > 1.2 * self._capacity:
            self.views = self.views[diverse_samples(self.views, self._capacity)]

    def log_likelihood(self, feature: np.ndarray) -> float:
        if not len(self):
            return -np.inf
        nearest = np.sort(self.views @ feature)[-NEAREST_VIEWS:]
        return float(SHARPNESS * (nearest.mean() - 1))


class AppearanceModel:
    def __init__(self) -> None:
        self.mixture: Mixture | None = None
        self.memory = ViewMemory(REMEMBERED_VIEWS)
        """The mixture slides on and forgets; this keeps the old views."""
        self.bystanders = ViewMemory(REMEMBERED_BYSTANDERS)

    @property
    def knows_target(self) -> bool:
        return len(self.memory) > 0

    def start_over(self) -> None:
        """For a target in other clothes."""
        self.mixture, self.memory = None, ViewMemory(REMEMBERED_VIEWS)

    def fit(self, samples: int, components: int) -> None:
        views = self.memory.views
        self.mixture = Mixture(views[diverse_samples(views, samples)], components)

    def learn(self, feature: np.ndarray, seconds: float) -> None:
        self.memory.add(feature)
        if self.mixture:
            self.mixture.slide(feature, seconds)

    def log_odds(self, feature: np.ndarray, stranger_similarity: float) -> float:
        """The posterior of the target against a background: any stranger, or a known bystander."""
        target = self.memory.log_likelihood(feature)
        if self.mixture:
            target = np.logaddexp(target, self.mixture.log_likelihood(feature)) - np.log(2)
        bystander = self.bystanders.log_likelihood(feature)
        # The more views there are, the closer a stranger comes to one of them by chance.
        stranger = SHARPNESS * (stranger_similarity - 1) + CHANCE * np.log(
            max(len(self.memory), 1) / 20
        )
        if len(self.bystanders) >= NEAREST_VIEWS:
            # Who is fairly like the bystanders is fairly like anyone here, the target included.
            stranger += COMMONNESS * (bystander - SHARPNESS * (USUAL_BYSTANDER_SIMILARITY - 1))
        return float(max(target - np.logaddexp(stranger, bystander), -SHARPNESS))
