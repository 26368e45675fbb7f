import numpy as np
import pytest

from gait_evaluation.protocols.open_set import OpenSet
from gait_evaluation.protocols.viper import evaluate_reid
from gait_follow.configuration import Configuration
from gait_identifier.datasets import load_walks, split_walks
from gait_identifier.recognition.embedder import GaitEmbedder
from gait_identifier.recognition.ranking import Embedded, rank_1_by_view
from gait_identifier.settings import IdentifierSettings
from reid_tracker.datasets import viper_halves


@pytest.fixture(scope="module")
def some_test_people(data):
    training, test = split_walks(load_walks(data("casia-b-64x44.npz")), "LT")
    assert not {walk.person for walk in training} & {walk.person for walk in test}
    takes, views = ("nm-01", "nm-02", "nm-05", "cl-01"), ("054", "090", "180")
    walks = [w for w in test if int(w.person) < 103 and w.take in takes and w.view in views]
    embedder = GaitEmbedder(IdentifierSettings())
    return walks, [embedder.describe(walk.silhouettes()) for walk in walks], embedder


def test_gait_knows_unseen_people_across_views(some_test_people):
    walks, described, _ = some_test_people
    embedded = Embedded(walks, np.array([one.embedding for one in described]))
    assert rank_1_by_view(embedded.probes("nm"), embedded.gallery())["mean"] > 75


def test_gait_names_the_enrolled_and_not_strangers(some_test_people):
    rows = OpenSet(*some_test_people, IdentifierSettings()).whole_bodies().rows
    for enrolled in (1, 10, 25):
        assert rows[f"NM, {enrolled} enrolled"]["named rightly %"] >= 85
        assert rows[f"NM, {enrolled} enrolled"]["strangers named %"] <= 0.5


def test_gait_names_them_from_behind_without_the_head_and_from_the_waist_down(some_test_people):
    rows = OpenSet(*some_test_people, IdentifierSettings()).cut_bodies().rows
    assert rows["without the top 20%, 25 enrolled"]["named rightly %"] >= 50
    assert rows["without the top 50%, 25 enrolled"]["named rightly %"] >= 10
    assert max(row["strangers named %"] for row in rows.values()) <= 0.5


def test_re_id_is_no_worse_than_osnet_on_unseen_people(data, models):
    training, unseen = viper_halves(data("VIPeR"))
    assert len({pair[0] for pair in training + unseen}) == 632
    models("yolo26n-seg.onnx")
    peer = str(models("osnet_x0_25_msmt17.onnx"))
    rows = evaluate_reid(Configuration(), data("VIPeR"), [peer])[0].rows
    assert rows["shipped"]["rank-1"] >= rows[peer]["rank-1"] > 30
