#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""A clip of a white square that crosses a black picture, a model that finds it, and the check.

bright_square.py clip >FILE | model >FILE | check TRACKS
"""

import json
import struct
import sys

WIDTH, HEIGHT, FRAMES, SIDE, TOP = 1280, 720, 25, 144, 200
# YOLOv8's tensors: for each candidate, a centre, a size and 80 scores.
INPUT, VALUES, CANDIDATES = 640, 84, 8400
CELL = 8


def left_on(frame: int) -> int:
    return 200 + 12 * frame


def clip() -> bytes:
    """In YUV4MPEG2."""
    parts = [f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F25:1 Ip A1:1 C420\n".encode()]
    for frame in range(FRAMES):
        row = (b"\x10" * left_on(frame) + b"\xeb" * SIDE).ljust(WIDTH, b"\x10")
        luma = (b"\x10" * WIDTH * TOP + row * SIDE).ljust(WIDTH * HEIGHT, b"\x10")
        parts += [b"FRAME\n", luma, b"\x80" * (WIDTH * HEIGHT // 2)]
    return b"".join(parts)


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, *values: int | str | bytes) -> bytes:
    """Of a protocol buffer, repeated for each value. The numbers are those of onnx.proto."""
    encoded = b""
    for value in values:
        if isinstance(value, int):
            encoded += varint(number << 3) + varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            encoded += varint(number << 3 | 2) + varint(len(data)) + data
    return encoded


def node(operator: str, inputs: list[str], output: str, **lists: list[int]) -> bytes:
    attributes = [field(1, name) + field(8, *ints) + field(20, 7) for name, ints in lists.items()]
    return field(1, *inputs) + field(2, output) + field(4, operator) + field(5, *attributes)


def constant(name: str, dims: list[int], values: list[float]) -> bytes:
    data = struct.pack(f"<{len(values)}f", *values)
    return field(1, *dims) + field(2, 1) + field(8, name) + field(9, data)


def port(name: str, dims: list[int]) -> bytes:
    shape = field(1, *(field(1, dim) for dim in dims))
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, shape)))


def model() -> bytes:
    """The first candidate is the centre of brightness, with the square's size and class 1."""
    width, height = SIDE * INPUT / WIDTH, SIDE * INPUT / HEIGHT
    share = CELL * CELL / (width * height) / 3
    middles = range(CELL // 2, INPUT, CELL)
    cells = [(x, y) for _ in "RGB" for y in middles for x in middles]
    weights = [share * value for x, y in cells for value in (x, y, width, height, 0, 0.9)]
    nodes = [
        node("AveragePool", ["images"], "cells", kernel_shape=[CELL] * 2, strides=[CELL] * 2),
        node("Flatten", ["cells"], "row"),
        node("MatMul", ["row", "weights"], "box"),
        node("Unsqueeze", ["box"], "column", axes=[2]),
        node("Pad", ["column"], "output0", pads=[0, 0, 0, 0, VALUES - 6, CANDIDATES - 1]),
    ]
    graph = (
        field(1, *nodes)
        + field(2, "bright square")
        + field(5, constant("weights", [len(cells), 6], weights))
        + field(11, port("images", [1, 3, INPUT, INPUT]))
        + field(12, port("output0", [1, VALUES, CANDIDATES]))
    )
    return field(1, 5) + field(7, graph) + field(8, field(2, 10))


def check(path: str) -> None:
    with open(path, encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    assert len(records) == FRAMES, len(records)
    ids = set()
    for record in records[5:]:  # A track takes a few frames to be confirmed.
        (square,) = record["objects"]
        assert square["label"] == "square", record
        wanted = {"x": left_on(record["frame"]), "y": TOP, "width": SIDE, "height": SIDE}
        assert all(abs(square[key] - wanted[key]) <= SIDE / 12 for key in wanted), record
        ids.add(square["id"])
    assert len(ids) == 1, ids


if __name__ == "__main__":
    if sys.argv[1] == "check":
        check(sys.argv[2])
    else:
        sys.stdout.buffer.write({"clip": clip, "model": model}[sys.argv[1]]())
