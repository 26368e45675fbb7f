"""The NMS-like sampler that the prototype paper proposes."""

import numpy as np


def diverse_samples(features: np.ndarray, count: int) -> np.ndarray:
    """Indices of at most `count` views that differ most, in their order.

    As in NMS, of the two most alike views the worse one is suppressed, until `count` remain.
    Views come best or oldest first, so what was learned at selection is never pushed out.
    """
    similarities = np.triu(features @ features.T + 2, k=1)
    kept = np.ones(len(features), bool)
    for _ in range(len(features) - count):
        worse = similarities.argmax() % len(features)
        kept[worse] = False
        similarities[worse] = similarities[:, worse] = 0
    return np.flatnonzero(kept)
