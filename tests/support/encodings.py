"""BGR images in ROS's encodings, written from the encodings' definitions."""

import array

import cv2
import numpy as np

ENCODINGS = [
    *("bgr8", "rgb8", "bgra8", "rgba8", "bgr16", "mono8", "mono16"),
    *("yuv422", "yuv422_yuy2", "nv12", "nv21"),
    *("bayer_rggb8", "bayer_bggr8", "bayer_gbrg8", "bayer_grbg8", "bayer_rggb16"),
]


def _samples(image, encoding):
    blue, green, red = image.transpose(2, 0, 1).astype(float)
    planes = {"b": blue, "g": green, "r": red, "a": np.full_like(red, 255)}
    y = 16 + 0.257 * red + 0.504 * green + 0.098 * blue
    u = 128 - 0.148 * red - 0.291 * green + 0.439 * blue
    v = 128 + 0.439 * red - 0.368 * green - 0.071 * blue
    if encoding.startswith("mono"):
        return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    if encoding.startswith("bayer"):
        mosaic = np.empty_like(red)
        for place, colour in enumerate(encoding[6:10]):
            cell = np.s_[place // 2 :: 2, place % 2 :: 2]
            mosaic[cell] = planes[colour][cell]
        return mosaic
    if encoding.startswith("yuv"):
        chroma = np.dstack([u[:, ::2], v[:, ::2]]).reshape(y.shape)
        return np.dstack([chroma, y] if encoding == "yuv422" else [y, chroma])
    if encoding.startswith("nv"):
        chroma = [u[::2, ::2], v[::2, ::2]][:: 1 if encoding == "nv12" else -1]
        return np.vstack([y, np.dstack(chroma).reshape(len(y) // 2, -1)])
    return np.dstack([planes[letter] for letter in encoding.rstrip("816")])


def encode(image, encoding, padding=0, big_endian=False):
    """The fields of a sensor_msgs/Image."""
    samples = np.round(_samples(image, encoding)).astype(np.uint8)
    if encoding.endswith("16"):
        samples = (samples.astype(np.uint16) << 8).astype(">u2" if big_endian else "<u2")
    rows = np.frombuffer(samples.tobytes(), np.uint8).reshape(len(samples), -1)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=77)
    return {
        "height": image.shape[0],
        "width": image.shape[1],
        "encoding": encoding,
        "is_bigendian": int(big_endian),
        "step": rows.shape[1],
        "data": array.array("B", rows.tobytes()),
    }
