"""The target's Gaussian mixture: fitted by EM, then slid along (the paper's equations 2 and 3)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from reid_tracker.target.sampler import diverse_samples


@dataclass(frozen=True)
class MixtureNumbers:
    prior_variance: float = 0.3
    """The squared distance of a person's views from their prototype, summed over the values. As on
    ETH-Sunnyday."""
    prior_samples: int = 20
    """What the prior weighs. Five views a component cannot give 256 variances. Chosen."""
    em_steps: int = 10
    """In so many values a sample soon belongs to one component alone."""
    sliding_time: float = 3.0
    """Seconds in which a prototype moves most of the way to a new view. Chosen."""


MIXTURE = MixtureNumbers()


def _fit(samples: np.ndarray, means: np.ndarray, least_variance: float) -> tuple[np.ndarray, ...]:
    """EM with diagonal covariances: each component's count, mean and variances.

    Importing scikit-learn for this would add a second to every start.
    """
    counts, variances = np.ones((len(means), 1)), np.full(means.shape, least_variance)
    for _ in range(MIXTURE.em_steps):
        surprise = (samples[:, None] - means) ** 2 / variances + np.log(variances)
        shares = softmax(np.log(counts[:, 0]) - surprise.sum(axis=2) / 2, axis=1).T
        counts = shares.sum(axis=1, keepdims=True) + 1e-12
        means = shares @ samples / counts
        variances = (shares @ samples**2 / counts - means**2).clip(0) + least_variance
    return counts, means, variances


class Mixture:
    """The prototypes of the target's looks.

    `sharpness` is its log likelihood per unit of cosine. The values of a feature are far from
    independent, and a density that treated them so would be certain of everything.
    """

    def __init__(self, samples: np.ndarray, components: int, sharpness: float) -> None:
        self._prior, self._sharpness = MIXTURE.prior_variance / samples.shape[1], sharpness
        seeds = samples[diverse_samples(samples, components)]
        self._counts, self.means, variances = _fit(samples.astype(float), seeds, self._prior / 10)
        self.spreads = np.sqrt(variances)

    def _component_log_likelihoods(self, feature: np.ndarray) -> np.ndarray:
        variances = (self._counts * self.spreads**2 + MIXTURE.prior_samples * self._prior) / (
            self._counts + MIXTURE.prior_samples
        )
        per_value = (feature - self.means) ** 2 / variances + np.log(variances / self._prior)
        return -self._sharpness * MIXTURE.prior_variance / 2 * per_value.mean(axis=1)

    def log_likelihood(self, feature: np.ndarray) -> float:
        """Relative to that of a view that equals a prototype of the prior's spread."""
        weights = (self._counts[:, 0] + 1) / (self._counts[:, 0] + 1).sum()
        return float(
            np.logaddexp.reduce(self._component_log_likelihoods(feature) + np.log(weights))
        )

    def slide(self, feature: np.ndarray, seconds: float) -> None:
        nearest = self._component_log_likelihoods(feature).argmax()
        share = 1 - np.exp(-seconds / MIXTURE.sliding_time)
        self.means[nearest] += share * (feature - self.means[nearest])
        deviation = np.abs(feature - self.means[nearest])
        self.spreads[nearest] += share * (deviation - self.spreads[nearest])
