#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the network runner beside ONNX Runtime, on one thread, and compares their outputs.

Needs the models, and numpy, onnx and onnxruntime from PyPI.
"""

import argparse
import ctypes
import os
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime


class Case(NamedTuple):
    model: str
    width: int
    height: int
    shrink: float  # From the frame to the input.


CASES = [
    Case("yunet_n_320_320.onnx", 640, 352, 3),
    Case("yunet_n_320_320.onnx", 960, 544, 2),
    Case("yunet_n_320_320.onnx", 64, 64, 4),
    Case("yolox_nano.onnx", 448, 256, 1920 / 448),
    Case("yolox_nano.onnx", 416, 416, 2.5),
    Case("yolox_nano.onnx", 96, 96, 4),
]


def peer_session(path: str, case: Case) -> Any:
    """With the size fixed in the graph, which lets ONNX Runtime optimise the most."""
    model = onnx.load(path)
    sides = model.graph.input[0].type.tensor_type.shape.dim
    sides[2].dim_value, sides[3].dim_value = case.height, case.width
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def by_cell(outputs: list[Any]) -> Any:
    """ONNX Runtime's outputs in the order of the runner's heads."""
    counts = sorted({output.shape[1] for output in outputs}, reverse=True)
    heads = [np.dstack([part for part in outputs if part.shape[1] == cells]) for cells in counts]
    return np.concatenate([head.ravel() for head in heads])


def best_milliseconds(works: list[Callable[[], object]], seconds: float) -> list[float]:
    """The least thread time of each. They take turns of three runs, to warm the caches."""
    best = [float("inf")] * len(works)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for index, work in enumerate(works):
            for _ in range(3):
                start = time.thread_time_ns()
                work()
                best[index] = min(best[index], (time.thread_time_ns() - start) / 1e6)
    return best


def measure(library: ctypes.CDLL, case: Case, seconds: float) -> str:
    path = library.findModel(case.model.encode())
    if not path:
        raise SystemExit(f"There is no {case.model}. Run tools/fetch-models.")
    random = np.random.default_rng(1)
    bgr = random.integers(0, 256, (case.height, case.width, 3), np.uint8)
    frame = random.integers(0, 256, 1920 * 1080 * 3 // 2, np.uint8)

    session = peer_session(path.decode(), case)
    name = session.get_inputs()[0].name
    tensor = np.ascontiguousarray(bgr.transpose(2, 0, 1)[None], np.float32)
    outputs = session.run(None, {name: tensor})
    binding = session.io_binding()
    binding.bind_cpu_input(name, tensor)
    for output, array in zip(session.get_outputs(), outputs, strict=True):
        binding.bind_output(output.name, "cpu", 0, np.float32, array.shape, array.ctypes.data)

    (load,) = best_milliseconds([lambda: library.closeRunner(open_runner(library, path))], 0.1)
    runner = open_runner(library, path)
    size = (case.width, case.height)
    on_bgr = (runner, ctypes.c_void_p(bgr.ctypes.data), *size)
    on_frame = (runner, ctypes.c_void_p(frame.ctypes.data), ctypes.c_float(case.shrink), *size)
    peer, sampled, ours = best_milliseconds(
        [
            lambda: session.run_with_iobinding(binding),
            lambda: library.runOnFrame(*on_frame),
            lambda: library.runOnBgr(*on_bgr),
        ],
        seconds,
    )
    expected = by_cell(outputs)
    values = np.empty_like(expected)
    library.copyOutputs(runner, ctypes.c_void_p(values.ctypes.data))
    library.closeRunner(runner)
    difference = np.abs(values - expected).max()
    return (
        f"| {case.model} | {case.width}x{case.height} | {peer:.3f} | {ours:.3f}"
        f" | {peer / ours:.2f}x | {sampled:.3f} | {load:.1f} | {difference:.4f} |"
    )


def open_runner(library: ctypes.CDLL, path: bytes) -> ctypes.c_void_p:
    return ctypes.c_void_p(library.openRunner(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="build/tests/benchmarks/libnetwork-benchmark.so")
    parser.add_argument("--seconds", type=float, default=5, help="for each row")
    arguments = parser.parse_args()
    library = ctypes.CDLL(os.path.abspath(arguments.library))
    library.findModel.restype = ctypes.c_char_p
    library.openRunner.restype = ctypes.c_void_p

    print(f"Milliseconds, beside ONNX Runtime {onnxruntime.__version__}\n")
    print("| model | input | ONNX Runtime | runner | speed | from a frame | load | difference |")
    print("|---" * 8 + "|")
    for case in CASES:
        print(measure(library, case, arguments.seconds), flush=True)


if __name__ == "__main__":
    main()
