"""A camera on this machine, or a stream from the network."""

import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import Any

import av

from gait_common.errors import GaitError
from gait_common.records import Frame
from gait_tools.sources.source import Source
from gait_tools.sources.video import as_image, frame_rate, pictures_in, video_stream

SCHEMES = ("rtsp://", "rtsps://", "http://", "https://")
NETWORK = {
    "protocol_whitelist": "rtsp,rtsps,rtp,srtp,udp,tcp,tls,http,https,httpproxy,crypto",
    "tls_verify": "1",
}
PATIENCE = 10.0

logger = logging.getLogger(__name__)


def is_address(name: str) -> bool:
    return name.lower().startswith(SCHEMES)


def shown(name: str) -> str:
    """A source's name without any password. Cameras take those in the path and the query too."""
    scheme, is_remote, rest = name.partition("://")
    if not is_remote:
        return name
    authority = re.split("[/?#]", rest)[0]
    # A later @ ends a password that has a slash, or is part of one in the query.
    is_clear = "@" not in rest.removeprefix(authority)
    return f"{scheme}://" + (authority.rpartition("@")[2] if is_clear else "...")


def open_stream(address: str) -> Source:
    scheme, _, rest = address.partition("://")
    return _open(shown(address), f"{scheme.lower()}://{rest}", None, NETWORK)


def open_camera(index: int) -> Source:
    return _open(f"camera {index}", f"/dev/video{index}", "v4l2", {})


def _open(name: str, location: str, kind: str | None, options: dict[str, str]) -> Source:
    try:
        container = av.open(
            location, "r", kind, options, timeout=PATIENCE, metadata_errors="ignore"
        )
        stream = video_stream(container)
    except (av.FFmpegError, GaitError) as error:
        # The error's own text holds the address.
        raise GaitError(f"cannot open {name}: {getattr(error, 'strerror', error)}") from None
    return Source(lambda: _newest_frames(stream, name), frame_rate(stream), None, is_live=True)


def _newest_frames(stream: Any, name: str) -> Iterator[Frame]:
    """A thread drains the camera, so that a slow reader drops frames and does not fall behind."""
    waiting: Queue[tuple[int, float, Any] | None] = Queue()
    stopping = threading.Event()

    def drain() -> None:
        try:
            with suppress(av.FFmpegError), stream.container:
                for number, (stamp, picture) in enumerate(_arrivals(stream), 1):
                    if stopping.is_set():
                        return
                    with suppress(Empty):
                        waiting.get_nowait()
                    waiting.put((number, stamp, picture))
        finally:
            waiting.put(None)

    threading.Thread(target=drain, daemon=True).start()
    try:
        for number, stamp, picture in iter(waiting.get, None):
            yield Frame(number, stamp, as_image(picture))
        logger.warning("%s has stopped", name)
    finally:
        stopping.set()


def _arrivals(stream: Any) -> Iterator[tuple[float, Any]]:
    """Pictures with their seconds since the start. A served file is played at its own speed."""
    start, is_file = time.monotonic(), bool(stream.container.duration)
    first_time = (stream.container.start_time or 0) / av.time_base
    for packet in stream.container.demux(stream):
        for picture in pictures_in(packet) or ():
            if is_file and picture.time:
                time.sleep(max(start + picture.time - first_time - time.monotonic(), 0))
            yield time.monotonic() - start, picture
