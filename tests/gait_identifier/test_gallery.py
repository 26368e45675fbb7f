import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from gait_common.errors import GaitError
from gait_common.records import Light, Look
from gait_common.silhouette_bits import pack_silhouettes
from gait_identifier.gallery.enrolment import advice_on_views
from gait_identifier.gallery.store import Gallery, Person, TodaysLooks
from gait_identifier.recognition.embedder import GaitEmbedder
from gait_identifier.settings import IdentifierSettings
from support.commands import gait, refusal
from support.scenes import walk

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def embedder():
    return GaitEmbedder(IdentifierSettings())


@pytest.fixture
def gallery(tmp_path):
    return Gallery(tmp_path / "new?#%20" / "gallery.sqlite")


def test_reading_writes_nothing_and_the_file_is_private(gallery, embedder):
    assert gallery.people() == gallery.embeddings(embedder) == []
    assert not gallery.path.parent.exists()
    gallery.enrol("a", [walk()], embedder)
    assert gallery.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "name", ["x'); DROP TABLE walks; --", "../../x", "007", "名前 🚶", "a\nb", "%", " b "]
)
def test_names_are_text(gallery, embedder, name):
    gallery.enrol("a", [walk(10)], embedder)
    gallery.enrol(name, [walk(10), walk(12)], embedder)
    assert Person(name, 2, 22) in gallery.people()
    gallery.forget(name)
    assert gallery.people() == [Person("a", 1, 10)]


def test_an_accent_is_the_same_however_it_is_typed(gallery, embedder):
    gallery.enrol("e\u0301", [walk(10)], embedder)
    assert gallery.enrolled_name("\u00e9") == "\u00e9"


@pytest.mark.parametrize(
    ("name", "length"), [("", 9), ("x" * 201, 9), ("a\0b", 9), ("\udcff", 9), ("a", 2001)]
)
def test_input_past_a_limit_is_refused(gallery, embedder, name, length):
    with pytest.raises(GaitError):
        gallery.enrol(name, [walk(10), np.zeros((length, 64, 44), np.uint8)], embedder)
    assert not gallery.path.exists()


def test_forgetting_erases_the_bytes(gallery, embedder):
    secret = walk(girth=0.17)
    gallery.enrol("kept", [walk()], embedder)
    gallery.enrol("erase-this-name", [secret], embedder)
    traces = [
        b"erase-this-name",
        pack_silhouettes(secret[3:4])[60:160],
        embedder.embed(secret).tobytes()[4000:4032],
    ]
    assert all(trace in gallery.path.read_bytes() for trace in traces)
    gallery.forget("erase-this-name")
    assert list(gallery.path.parent.iterdir()) == [gallery.path]
    assert not any(trace in gallery.path.read_bytes() for trace in traces)


def test_one_walk_is_listed_and_removed(gallery, embedder):
    gallery.enrol("a", [walk(10), walk(12, stride=0.03)], embedder)
    gallery.enrol("b", [walk(11)], embedder)
    where = ("--gallery", gallery.path)
    assert gait("people", "walks", "a", *where).stdout.splitlines() == [
        "1\t10 silhouettes, from the side",
        "2\t12 silhouettes, from the front or back",
    ]
    assert "has no walk 3" in refusal("people", "forget", "a", "--walk", 3, *where)
    gait("people", "forget", "a", "--walk", 1, *where)
    assert gallery.people() == [Person("a", 1, 12), Person("b", 1, 11)]
    assert "add a walk across" in advice_on_views(gallery.walks("a").values())
    assert "add a walk away" in advice_on_views(gallery.walks("b").values())


def test_a_format_1_file_from_another_model_opens_whole(tmp_path, embedder):
    gallery = Gallery(shutil.copy(DATA / "gallery-format-1.sqlite", tmp_path))
    assert gallery.people() == [Person("slim", 2, 40), Person("stout", 1, 20)]
    stout = dict(gallery.embeddings(embedder))["stout"]
    assert stout[: embedder.lengths[0]] @ embedder.embed(walk(20, girth=0.17)) > 0.98
    before = embedder.frames_embedded
    assert (dict(gallery.embeddings(embedder))["stout"] == stout).all()
    assert embedder.frames_embedded == before


def looks(shade, age=0.0, lifetime=100.0):
    crop = np.random.default_rng(shade).integers(0, 256, (96, 48, 3), np.uint8)
    look = Look(crop, Light(np.full((7, 3), shade, np.uint8), True), 0.25, 0.5)
    return TodaysLooks([look, look], time.time() - age, lifetime)


def test_looks_come_back_as_stored_and_are_replaced_and_erased(gallery, embedder):
    first, second = looks(1), looks(2, age=40)
    gallery.enrol("a", [], embedder, first)
    assert gallery.people() == [Person("a", 0, 0, 2)]
    gallery.enrol("a", [walk(10)], embedder, second)
    gallery.enrol("a", [walk(10)], embedder, looks(3, age=200))
    (look, _), age = gallery.looks("a")
    assert (look.crop == second.looks[0].crop).all()
    assert (look.light.levels.max(), look.light.is_grey, look.hidden_below) == (2, True, 0.5)
    assert age == pytest.approx(40, abs=10)
    assert first.looks[0].crop.tobytes()[5000:5032] not in gallery.path.read_bytes()
    gallery.forget("a")
    assert look.crop.tobytes()[5000:5032] not in gallery.path.read_bytes()


def test_looks_expire_and_leave_no_bytes(gallery, embedder):
    today = looks(1, lifetime=1.0)
    gallery.enrol("a", [walk(10)], embedder, today)
    revision, trace = gallery.revision(), today.looks[0].crop.tobytes()[5000:5032]
    assert trace in gallery.path.read_bytes()
    time.sleep(1)
    assert gallery.revision() != revision
    assert gallery.looks("a")[0] == []
    assert gallery.people() == [Person("a", 1, 10, 0)]
    assert trace not in gallery.path.read_bytes()


def stored_walks(gallery):
    with closing(sqlite3.connect(gallery.path)) as database:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        return version, database.execute("SELECT id, name, silhouettes FROM walks").fetchall()


def test_format_1_is_read_unchanged_and_migrates_whole_at_the_first_write(tmp_path, embedder):
    gallery = Gallery(shutil.copy(DATA / "gallery-format-1.sqlite", tmp_path))
    _, before = stored_walks(gallery)
    assert (len(gallery.people()), gallery.looks("slim")[0]) == (2, [])
    assert gallery.path.read_bytes() == (DATA / "gallery-format-1.sqlite").read_bytes()
    gallery.enrol("slim", [], embedder, looks(1))
    assert stored_walks(gallery) == (2, before)
    assert gallery.people() == [Person("slim", 2, 40, 2), Person("stout", 1, 20, 0)]


def test_a_format_2_file_opens_whole(tmp_path, embedder):
    gallery = Gallery(shutil.copy(DATA / "gallery-format-2.sqlite", tmp_path))
    assert gallery.people() == [Person("slim", 2, 40, 1), Person("stout", 1, 20, 0)]
    assert gallery.looks("slim")[0][0].crop.shape == (32, 16, 3)


@pytest.mark.parametrize(
    ("change", "reason"),
    [("user_version = 3", "newer release"), ("application_id = 1", "not a gait")],
)
def test_a_foreign_or_newer_file_is_left_alone(gallery, embedder, change, reason):
    gallery.enrol("a", [walk(10)], embedder)
    with closing(sqlite3.connect(gallery.path)) as database:
        database.execute(f"PRAGMA {change}")
    before = gallery.path.read_bytes()
    with pytest.raises(GaitError, match=reason):
        gallery.enrol("b", [walk(10)], embedder)
    assert gallery.path.read_bytes() == before


WRITER = """
import sys, numpy as np
from gait_identifier.gallery.store import Gallery
class Embedder:
    fingerprint = "large"
    calibrations = {0: None}
    def embed(self, walk, cut): return np.ones(500_000)
Gallery(sys.argv[1]).enrol("unfinished", [np.ones((10, 64, 44), np.uint8)] * 100, Embedder())
"""


@pytest.mark.parametrize("version", [1, 2])
def test_kill_9_in_the_middle_of_a_write_or_a_migration_loses_nothing(tmp_path, version):
    gallery = Gallery(shutil.copy(DATA / f"gallery-format-{version}.sqlite", tmp_path))
    size, people, walks = gallery.path.stat().st_size, gallery.people(), stored_walks(gallery)
    writer = subprocess.Popen([sys.executable, "-c", WRITER, gallery.path])
    while gallery.path.stat().st_size == size and writer.poll() is None:
        os.sched_yield()
    writer.kill()
    writer.wait()
    assert Path(f"{gallery.path}-journal").exists()
    assert gallery.people() == people
    assert stored_walks(gallery) == walks
    assert walks[0] == version
