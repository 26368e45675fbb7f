"""Videos, folders of images, MOTChallenge sequences, bags and cameras, as one kind of thing."""

from pathlib import Path

from gait_common.errors import GaitError
from gait_common.files import images_in
from gait_tools.sources.folder import open_folder
from gait_tools.sources.source import Frame, Source
from gait_tools.sources.video import VIDEO_SUFFIXES, open_camera, open_video

__all__ = ["Frame", "Source", "open_source"]

BAG_SUFFIXES = {".bag", ".mcap", ".db3"}


def open_source(name: str | Path, fps: float | None = None, topic: str | None = None) -> Source:
    """`fps` overrides the source's own times; `topic` chooses among a bag's cameras."""
    path = Path(name).expanduser()
    if str(name).isdecimal() and not path.exists():
        return open_camera(int(str(name)))
    if not path.exists():
        raise GaitError(f"no such source: {name}")
    source = _open_path(path, fps, topic)
    if next(source.frames(), None) is None:
        raise GaitError(f"{name} holds no readable frame")
    return source


def _open_path(path: Path, fps: float | None, topic: str | None) -> Source:
    files = list(path.iterdir()) if path.is_dir() else [path]
    if any(file.suffix.lower() in BAG_SUFFIXES or file.name == "metadata.yaml" for file in files):
        from gait_tools.sources.bag import open_bag  # Its type store is slow to load.

        return open_bag(path, fps, topic)
    videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES]
    if path.is_dir() and (len(videos) != 1 or (path / "img1").is_dir() or len(images_in(path)) > 1):
        return open_folder(path, fps)
    return open_video(videos[0] if path.is_dir() else path, fps)
