"""The enrolled people's walks, and today's looks."""

import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from platformdirs import user_data_path

from gait_common.errors import GaitError
from gait_common.limits import MAX_LOOKS, MAX_NAME_LENGTH, MAX_SET_LENGTH
from gait_common.records import Light, Look
from gait_common.silhouette_bits import SILHOUETTE_BYTES, pack_silhouettes, unpack_silhouettes
from gait_identifier.gallery.database import is_writable, transaction
from gait_identifier.recognition.embedder import GaitEmbedder

IS_FRESH = "abs(:now - seen_at) < lifetime"
"""A robot's clock may be behind after a start, and must not keep looks alive for that."""


@dataclass(frozen=True)
class TodaysLooks:
    looks: list[Look]
    seen_at: float
    """Unix time."""
    lifetime: float


@dataclass(frozen=True)
class Person:
    name: str
    walks: int
    silhouettes: int
    looks: int = 0


def checked_name(name: str) -> str:
    """Any text that a ROS string can carry, with an accent the same however it was typed."""
    name = unicodedata.normalize("NFC", name)
    if not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise GaitError(f"a name needs 1 to {MAX_NAME_LENGTH} characters")
    if any(letter == "\0" or unicodedata.category(letter) == "Cs" for letter in name):
        raise GaitError("a name must be valid text, without a NUL")
    return name


class Gallery:
    """The file of enrolled people. Each call is one transaction, so processes can share it."""

    def __init__(self, path: str | Path = "") -> None:
        self.path = Path(path).expanduser() if path else user_data_path("gait") / "gallery.sqlite"

    def enrol(
        self,
        name: str,
        walks: list[np.ndarray],
        embedder: GaitEmbedder,
        today: TodaysLooks | None = None,
    ) -> None:
        """Adds these walks to the person's entry, and replaces their looks: all of it, or none."""
        name = self.name_to_store(name)
        if any(not 0 < len(walk) <= MAX_SET_LENGTH for walk in walks):
            raise GaitError(f"a walk needs 1 to {MAX_SET_LENGTH} silhouettes")
        rows = [
            (name, embedder.fingerprint, _blob(embedder, walk), pack_silhouettes(walk))
            for walk in walks
        ]
        looks = _look_rows(name, today) if today else []
        with transaction(self.path, create=True) as database:
            database.executemany(
                "INSERT INTO walks (name, model, embedding, silhouettes) VALUES (?, ?, ?, ?)", rows
            )
            if looks:
                database.execute("DELETE FROM looks WHERE name = ?", [name])
            database.executemany(
                "INSERT INTO looks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", looks
            )

    def name_to_store(self, name: str) -> str:
        """Two spellings of one person would cancel each other."""
        name, known = checked_name(name), [person.name for person in self.people()]
        for other in known if name not in known else ():
            if other.casefold().split() == name.casefold().split():
                raise GaitError(
                    f"{other!r} is enrolled already: use that spelling, or another name"
                )
        return name

    def forget(self, name: str) -> None:
        with transaction(self.path, write=True) as database:
            for table in ("walks", "looks"):
                database.execute(f"DELETE FROM {table} WHERE name = ?", [checked_name(name)])
            if not database.total_changes:
                raise GaitError(f"nobody named {name!r} is enrolled")

    def walks(self, name: str) -> dict[int, np.ndarray]:
        """A person's silhouettes, by numbers that are never used again."""
        query = "SELECT id, silhouettes FROM walks WHERE name = ? ORDER BY id"
        with transaction(self.path) as database:
            rows = database.execute(query, [checked_name(name)])
            return {number: unpack_silhouettes(packed) for number, packed in rows}

    def forget_walk(self, name: str, number: int) -> None:
        query = "DELETE FROM walks WHERE name = ? AND id = ?"
        with transaction(self.path, write=True) as database:
            if not database.execute(query, [checked_name(name), number]).rowcount:
                raise GaitError(f"{name!r} has no walk {number}")

    def people(self) -> list[Person]:
        query = f"""
            SELECT name, count(bytes), coalesce(sum(bytes), 0) / :size, count(*) - count(bytes)
            FROM (
                SELECT name, length(silhouettes) AS bytes FROM walks
                UNION ALL SELECT name, NULL FROM looks WHERE {IS_FRESH}
            ) GROUP BY name"""
        self.erase_expired()
        with transaction(self.path) as database:
            rows = database.execute(query, {"size": SILHOUETTE_BYTES, "now": time.time()})
            return [Person(*row) for row in rows]

    def looks(self, name: str) -> tuple[list[Look], float]:
        """Those that have not expired, and their age in seconds."""
        query = f"SELECT * FROM looks WHERE name = :name AND {IS_FRESH} ORDER BY id"
        with transaction(self.path) as database:
            rows = database.execute(query, {"name": name, "now": time.time()}).fetchall()
        looks = [
            Look(
                np.frombuffer(crop, np.uint8).reshape(height, -1, 3),
                Light(np.frombuffer(light, np.uint8).reshape(-1, 3), bool(is_grey)),
                above,
                below,
            )
            for *_, height, above, below, is_grey, light, crop in rows
        ]
        return looks, abs(time.time() - rows[0][2]) if rows else 0.0

    def erase_expired(self) -> None:
        expired, now = "FROM looks WHERE seen_at + lifetime <= ?", [time.time()]
        with transaction(self.path) as database:
            (count,) = database.execute(f"SELECT count(*) {expired}", now).fetchone()
        if count and is_writable(self.path):
            with transaction(self.path, write=True) as database:
                database.execute(f"DELETE {expired}", now)

    def enrolled_name(self, name: str) -> str:
        if (name := checked_name(name)) not in (person.name for person in self.people()):
            raise GaitError(f"nobody named {name!r} is enrolled in {self.path}")
        return name

    def embeddings(self, embedder: GaitEmbedder) -> list[tuple[str, np.ndarray]]:
        """Each walk's name, and its embeddings at the model's cuts, end to end.

        Walks stored under another model are embedded again.
        """
        query = "SELECT id, name, embedding, iif(model = ?, NULL, silhouettes) FROM walks"
        with transaction(self.path) as database:
            rows = database.execute(query, [embedder.fingerprint]).fetchall()
        renewed = {
            row_id: _blob(embedder, unpack_silhouettes(silhouettes))
            for row_id, _, _, silhouettes in rows
            if silhouettes is not None
        }
        if renewed and is_writable(self.path):
            with transaction(self.path, write=True) as database:
                database.executemany(
                    "UPDATE walks SET model = ?, embedding = ? WHERE id = ?",
                    [(embedder.fingerprint, blob, row_id) for row_id, blob in renewed.items()],
                )
        return [(name, np.frombuffer(renewed.get(i, blob), "<f4")) for i, name, blob, _ in rows]

    def revision(self) -> tuple[int, ...]:
        """Differs after anyone, in any process, is enrolled or forgotten, or their looks expire."""
        query = f"""SELECT count(*), total(id) FROM (
            SELECT id FROM walks UNION ALL SELECT id FROM looks WHERE {IS_FRESH})"""
        with transaction(self.path) as database:
            counts = database.execute(query, {"now": time.time()}).fetchone()
        return (*counts, self.path.stat().st_mtime_ns if self.path.exists() else 0)


def _look_rows(name: str, today: TodaysLooks) -> list[tuple[object, ...]]:
    is_fresh = abs(time.time() - today.seen_at) < today.lifetime
    return [
        (
            *(name, today.seen_at, today.lifetime, len(look.crop), look.hidden_above),
            *(
                look.hidden_below,
                look.light.is_grey,
                look.light.levels.tobytes(),
                look.crop.tobytes(),
            ),
        )
        for look in today.looks[: MAX_LOOKS * is_fresh]
    ]


def _blob(embedder: GaitEmbedder, walk: np.ndarray) -> bytes:
    embeddings = [embedder.embed(walk, cut) for cut in embedder.calibrations]
    return np.concatenate(embeddings).astype("<f4").tobytes()
