"""What the target looks like, against what everyone else does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gait_common.records import NO_SIDE, Look
from reid_tracker.embedder import ReidEmbedder
from reid_tracker.target.mixture import Mixture
from reid_tracker.target.sampler import diverse_samples
from reid_tracker.target.views import View, like_with_like


@dataclass(frozen=True)
class LooksNumbers:
    """Those marked "fitted" are what `gait evaluate looks` prints, rounded."""

    sharpness: float = 20.0
    """Log likelihood per unit of cosine. Chosen, together with `acquire_odds`."""
    without_top: float = 0.16
    """Cosine that strangers gain per share of the body that is hidden from the top. Fitted."""
    in_grey: float = 0.02
    """Cosine that they gain without colour. Fitted."""
    familiar: float = 4.0
    """Log odds above which a view needs no closer look. Chosen."""
    hopeless: float = 0.2
    """Cosine below which no change of conditions is tried. Chosen, for speed."""
    second_try: float = 0.5
    """Log odds charged for comparing like with like, which gives a stranger another chance."""
    nearest_views: int = 3
    """The mean of this many cosines counts, since one may be chance. Chosen."""
    newest_views: int = 2
    """These are compared like with like too: new conditions hide that they are the nearest."""
    commonness: float = 0.25
    usual_similarity: float = 0.4
    """Who is more like the bystanders than this is like anyone here, and that share of the
    excess counts against them. Chosen on the street sequences."""
    bystander_memory: float = 30.0
    """Seconds in which a bystander becomes e times less likely to be still around. Chosen."""
    met_before: float = 0.65
    """The cosine at which someone counts as a bystander who is back. Chosen on the drones'."""
    views: int = 60
    bystanders: int = 200
    """Bounds on memory."""


LOOKS = LooksNumbers()


def handicap(look: Look) -> float:
    """How much more alike two strangers are under these conditions than whole and in colour."""
    return LOOKS.without_top * look.hidden_above + LOOKS.in_grey * look.light.is_grey


class ViewMemory:
    """A bounded set of views that stays diverse."""

    def __init__(self, capacity: int, keeps_oldest: bool) -> None:
        self._capacity, self._keeps_oldest = capacity, keeps_oldest
        self.keep([])

    def keep(self, views: list[View]) -> None:
        self.views = views
        self.features = np.array([view.feature for view in views])
        self.handicaps = np.array([handicap(view.look) for view in views])
        self.times = np.array([view.time for view in views])

    def add(self, view: View) -> None:
        views = [*self.views, view]
        if len(views) > 1.2 * self._capacity:
            views = diverse(views if self._keeps_oldest else views[::-1], self._capacity)
            views.sort(key=lambda one: one.time)
        self.keep(views)

    def without(self, source: object) -> "ViewMemory":
        rest = ViewMemory(self._capacity, self._keeps_oldest)
        rest.keep([view for view in self.views if view.source is not source])
        return rest

    def joined(self, other: "ViewMemory") -> "ViewMemory":
        both = ViewMemory(self._capacity + other._capacity, self._keeps_oldest)
        both.keep(self.views + other.views)
        return both


def diverse(views: list[View], count: int) -> list[View]:
    features = np.array([view.feature for view in views])
    return [views[index] for index in diverse_samples(features, count)] if views else []


class Looks:
    """The mixture and the views behind it, and the views of people who were seen beside them.

    Every view carries the guess that gave it. A guess's views are kept apart until the next guess,
    so a wrong one neither pushes an earlier view out nor leaves anything behind.
    """

    def __init__(self, embedder: ReidEmbedder) -> None:
        self._embedder = embedder
        self._settled, self._newest = (ViewMemory(LOOKS.views, True) for _ in range(2))
        self._join()
        self._fitted_with: tuple[int, int] | None = None
        self.bystanders = ViewMemory(LOOKS.bystanders, keeps_oldest=False)
        self.mixture: Mixture | None = None

    @property
    def views(self) -> list[View]:
        return self._all.views

    def learn(self, view: View, seconds: float = 0.0) -> None:
        if self._newest.views and self._newest.views[0].source is not view.source:
            self._settled.keep(diverse(self.views, LOOKS.views))
            self._newest.keep([])
        self._newest.add(view)
        self._join()
        if self.mixture:
            self.mixture.slide(view.feature, seconds)

    def unlearn(self, source: object) -> None:
        self._settled, self._newest = self._settled.without(source), self._newest.without(source)
        self._join()
        self.bystanders, self.mixture = self.bystanders.without(source), None
        if self._fitted_with and self.views:
            self.fit(*self._fitted_with)

    def _join(self) -> None:
        self._all, classifier = self._settled.joined(self._newest), self._embedder.side_classifier
        self.known_sides = classifier.sides_among(self._all.features) if classifier else NO_SIDE

    def fit(self, samples: int, components: int) -> None:
        chosen = np.array([view.feature for view in diverse(self.views, samples)])
        self.mixture = Mixture(chosen, components, LOOKS.sharpness)
        self._fitted_with = samples, components

    def was_bystander(self, features: Sequence[np.ndarray]) -> bool:
        """Whether one person's features are like those of someone seen beside the target."""
        if not (features and self.bystanders.views):
            return False
        return bool((self.bystanders.features @ np.transpose(features)).max() > LOOKS.met_before)

    def log_odds(self, probe: View, stranger_similarity: float, without: object = None) -> float:
        """That the probe is the target, and no stranger or bystander; 0 while nothing is known.

        `without` leaves out what one guess taught, which cannot speak for or against that guess.
        """
        own, others, mixture = self._all, self.bystanders, self.mixture
        if without is not None:
            own, others, mixture = own.without(without), others.without(without), None
        if not own.views:
            return 0.0
        odds, best = self._odds(probe, own, others, mixture, stranger_similarity, False)
        if odds < LOOKS.familiar and best > LOOKS.hopeless:
            again, _ = self._odds(probe, own, others, None, stranger_similarity, True)
            odds = max(odds, again - LOOKS.second_try)
        return max(odds, -LOOKS.sharpness)

    def _odds(
        self,
        probe: View,
        own: ViewMemory,
        others: ViewMemory,
        mixture: Mixture | None,
        stranger_similarity: float,
        is_adapted: bool,
    ) -> tuple[float, float]:
        """The log odds, and the cosine to the target's nearest views."""
        sharpness = LOOKS.sharpness
        similarity, _ = self.likeness(own, probe, is_adapted)
        target = sharpness * similarity
        if mixture:
            fit = mixture.log_likelihood(probe.feature) + sharpness * (1 - handicap(probe.look))
            target = np.logaddexp(target, fit) - np.log(2)
        # The more views there are, the closer a stranger comes to one of them by chance.
        rival = sharpness * stranger_similarity + np.log(min(len(own.views), LOOKS.views) / 20)
        if others.views:
            alike, seen_at = self.likeness(others, probe, is_adapted)
            presence = -(probe.time - seen_at) / LOOKS.bystander_memory
            if len(others.views) >= LOOKS.nearest_views:
                excess = min(alike, similarity) - LOOKS.usual_similarity
                rival += np.exp(presence) * LOOKS.commonness * sharpness * excess
            rival = np.logaddexp(rival, sharpness * alike + presence)
        return float(target - rival), similarity

    def likeness(self, memory: ViewMemory, probe: View, is_adapted: bool) -> tuple[float, float]:
        """The mean cosine to the nearest views, less their handicap; and the newest one's time."""
        cosines = memory.features @ probe.feature
        handicaps = np.maximum(memory.handicaps, handicap(probe.look))
        nearest = np.argsort(cosines - handicaps)[-LOOKS.nearest_views :]
        if is_adapted:
            tried = np.union1d(nearest, np.argsort(memory.times)[-LOOKS.newest_views :])
            cosines[tried] = like_with_like([memory.views[i] for i in tried], probe, self._embedder)
            nearest = tried[np.argsort((cosines - handicaps)[tried])[-LOOKS.nearest_views :]]
        cosines = (cosines - handicaps)[nearest]
        return float(cosines.mean()), float(memory.times[nearest].max())
