"""Who was chosen, and why the target is not reported, in words."""

import numpy as np

from gait_common import boxes
from gait_common.records import SHORT_ID, Candidate, Side
from reid_tracker.target.decision import AMBIGUOUS, CONFIRMING, UNLIKE, WAITING
from reid_tracker.target.learner import LEARNING
from reid_tracker.target.scene import Scene
from reid_tracker.tracking.track import Track

BY_VERDICT = {
    CONFIRMING: "making sure of someone like the target",
    WAITING: "looking at everyone's walk before choosing",
    AMBIGUOUS: "two people are like the target",
}


def describe_choice(track: Track, scene: Scene, known_sides: Side) -> str:
    """Who was selected, so that the user can tell at once whether it is the right person."""
    person, third = track.detection, scene.frame.image_size[0] / 3
    place = ("on the left", "in the middle", "on the right")[
        int(np.clip(boxes.centres(person.box)[0] // third, 0, 2))
    ]
    nearer = sum(other.detection.box[3] > person.box[3] for other in scene.seen)
    parts = [f"selected track {track.id % SHORT_ID}: the person {place} of the image"]
    if len(scene.seen) > 1 and not nearer:
        parts.append(f"the nearest of {len(scene.seen)}")
    if person.position:
        parts.append(f"{np.linalg.norm(person.position.point):.1f} m away")
    if track not in scene.seen or track.is_crossing or track.overlap > LEARNING.most_overlap:
        parts.append("partly hidden, so let them step clear")
    advice = ". Only one side of them is known: ask them to turn round"
    return ", ".join(parts) + (advice if _is_one_sided(known_sides) else "")


def _is_one_sided(known_sides: Side) -> bool:
    """Which side is not said: a front and a back are too often taken for each other."""
    return known_sides.bit_count() <= 1


def why_not_found(
    candidates: list[Candidate], known_sides: Side, has_looks: bool, scene: Scene
) -> str:
    verdicts = {candidate.verdict for candidate in candidates}
    for verdict, reason in BY_VERDICT.items():
        if verdict in verdicts:
            return reason
    if not has_looks:
        size = scene.frame.image_size
        is_near = any(boxes.cut_edges(one.detection.box, size)[1::2].any() for one in scene.seen)
        advice = ": step back, so that more of the body is in view" if is_near else ""
        return f"nobody's walk matches yet{advice}"
    if UNLIKE not in verdicts:
        return "nobody in view could be the target"
    best = max((one for one in candidates if one.verdict == UNLIKE), key=lambda one: one.odds)
    nearest = (
        f"track {best.track_id % SHORT_ID} has {best.odds:.1f} of the {best.needed:.1f} needed"
    )
    hint = ", and only one side of the target was learned" if _is_one_sided(known_sides) else ""
    return f"nobody in view is like the target: {nearest}{hint}"
