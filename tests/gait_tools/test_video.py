"""Video files and streams, whole and damaged, and writing where there is no room."""

import json
import logging
import os
import resource
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import av
import cv2
import numpy as np
import pytest

from gait_common.errors import GaitError
from gait_tools.sources import open_source, shown
from support.commands import GAIT, gait, mot_rows, refusal
from support.scenes import FPS, scene

JPEGS = [cv2.imencode(".jpg", scene(number / FPS))[1].tobytes() for number in range(45)]


def record(path, count=45):
    with path.open("wb") as file, av.open(file, "w", "mp4") as container:
        stream = container.add_stream("mpeg4", FPS, width=320, height=240, bit_rate=10**6)
        for number in range(count):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(scene(number / FPS), "bgr24")))
        container.mux(stream.encode())
    return path


def with_index_first(path, copy):
    with av.open(path) as source, av.open(copy, "w", options={"movflags": "faststart"}) as out:
        stream = out.add_stream_from_template(source.streams.video[0])
        for packet in (packet for packet in source.demux() if packet.size):
            packet.stream = stream
            out.mux(packet)
    return copy.read_bytes()


def test_a_video_that_is_cut_short_says_how_much_is_missing(tmp_path, caplog):
    whole = with_index_first(record(tmp_path / "a.mp4", 90), tmp_path / "b.mp4")
    (tmp_path / "b.mp4").write_bytes(whole[: len(whole) // 3])
    read = len(list(open_source(tmp_path / "b.mp4").frames()))
    assert 15 < read < 45
    assert f"left out {90 - read} of the 90 frames" in caplog.text
    caplog.clear()
    assert [frame.number for frame in open_source(tmp_path / "a.mp4").frames()] == [*range(1, 91)]
    assert not caplog.text


def test_a_playlist_that_is_named_as_a_video_reads_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record(tmp_path / "private.mp4")
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(GaitError, match="as a video"):
        open_source(tmp_path / "a.mp4")


def test_names_that_are_not_utf_8(tmp_path, tiny_yolo):
    video, out = (tmp_path / os.fsdecode(name) for name in (b"caf\xe9.mp4", b"r\xe9sultats"))
    gait("track", record(video), "--out", out, "--video", "--detector-model", tiny_yolo)
    assert len(list(open_source(out / "annotated.mp4").frames())) == 45


def test_without_room_for_the_video_it_fails_and_keeps_the_earlier_results(tmp_path, tiny_yolo):
    def results():
        return {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    run = ["track", record(tmp_path / "a.mp4"), "--out", tmp_path / "out", "--video"]
    run += ["--detector-model", tiny_yolo]
    gait(*run)
    earlier = results()
    room = len(earlier["annotated.mp4"]) - 100
    assert room > len(earlier["frames.jsonl"])
    failed = subprocess.run(
        [*GAIT, *run, "--field-of-view", "60"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr
    assert "File too large" in failed.stderr.splitlines()[-1]
    assert results() == earlier
    assert "is the source" in refusal("track", tmp_path / "out", *run[2:])


@contextmanager
def camera_server(body=None):
    """Motion JPEG as it is filmed, or else this file."""
    logins = []

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(self.headers["Authorization"])
            self.send_response(200 if logins[-1] else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            if not body:
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
            self.end_headers()
            if logins[-1] and body:
                self.wfile.write(body)
            for jpeg in JPEGS if logins[-1] and not body else ():
                head = f"--next\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg + b"\r\n")
                time.sleep(1 / FPS)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://me:s3cret@127.0.0.1:{server.server_port}/live?key=s3cret"
        server.shutdown()


def test_a_stream_gives_a_slow_reader_the_newest_frame(caplog):
    numbers = []
    with camera_server() as address, caplog.at_level(logging.WARNING):
        for frame in open_source(address).frames():
            numbers.append(frame.number)
            assert np.abs(frame.image - scene((frame.number - 1) / FPS).astype(int)).mean() < 3
            time.sleep(4 / FPS)
    assert numbers[-1] == len(JPEGS)
    assert 3 < len(numbers) < 20
    assert "has stopped" in caplog.text


def test_a_stream_is_followed_and_its_password_is_never_shown(tmp_path, tiny_yolo):
    body = with_index_first(record(tmp_path / "a.mp4"), tmp_path / "b.mp4")
    run = ["--out", tmp_path / "out", "--detector-model", tiny_yolo]
    with camera_server(body) as address:
        result = gait("track", address, *run)
    assert len(mot_rows(tmp_path / "out/target.txt")) > 5
    last = json.loads((tmp_path / "out/frames.jsonl").read_text().splitlines()[-1])
    assert last["stamp"] > 2.9
    failure = refusal("track", address, *run)
    assert "cannot open http://127.0.0.1" in failure
    files = "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert "s3cret" not in result.stdout + result.stderr + failure + files


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("me:p@ss@cam:554/1", "cam:554"),
        ("cam:554/user=me&password=p", "cam:554"),
        ("cam:554?key=p", "cam:554"),
        ("me:p@s/s@cam:554/1", "..."),
        ("cam:554/1?password=a@b", "..."),
    ],
)
def test_an_address_is_shown_as_its_host_where_that_is_surely_no_password(address, host):
    assert shown(f"rtsp://{address}") == f"rtsp://{host}"
