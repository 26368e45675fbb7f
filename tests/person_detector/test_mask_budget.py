import numpy as np

from gait_common.records import Attention
from person_detector.gaze import fresh
from person_detector.mask_budget import MaskBudget
from person_detector.settings import DetectorSettings

TALLEST_FIRST = np.array([[20 + 150 * n, 50, 100 + 150 * n, 400 - 40 * n] for n in range(4)], float)


def chosen(attention):
    return MaskBudget().choose(
        TALLEST_FIRST, (640, 480), 100.0, DetectorSettings(), fresh(attention, 100.0)
    )


def test_masks_go_to_whom_the_tracker_asks_for_unless_its_word_is_stale():
    assert chosen(None) == [0, 1]
    assert chosen(Attention(99.9, TALLEST_FIRST[[3]] + 5)) == [3, 0]
    assert chosen(Attention(99.9, TALLEST_FIRST[[2, 3, 1]])) == [2, 3]
    assert chosen(Attention(90.0, TALLEST_FIRST[[3]])) == [0, 1]


def test_beside_a_held_target_nobody_gets_a_mask_unasked_and_the_target_no_more_often():
    budget, settings = MaskBudget(), DetectorSettings()
    held = Attention(None, TALLEST_FIRST[[3]], TALLEST_FIRST[3], is_held=True)
    given = [budget.choose(TALLEST_FIRST, (640, 480), n / 30, settings, held) for n in range(300)]
    assert {tuple(one) for one in given} == {(), (3,)}
    assert 124 <= given.count([3]) <= 128
