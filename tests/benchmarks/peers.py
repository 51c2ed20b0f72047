# SPDX-License-Identifier: LGPL-2.1-or-later
"""The usual way to use spotter's networks: on every frame, in ONNX Runtime, with ByteTrack."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import supervision
import trackers
from network_benchmark import Case, peer_session

Array = Any
Size = tuple[int, int]  # Width and height.
Objects = list[dict[str, float]]  # As spotexport writes them.

STRIDES = (8, 16, 32)


class Network:
    """Takes BGR frames of one size, which it shrinks by `shrink` into the top left of `size`."""

    def __init__(self, model: Path, size: Size, shrink: float, padding: int) -> None:
        width, height = size
        self.shrink = shrink
        self.session = peer_session(str(model), Case(model.name, width, height, shrink))
        self.tensor = np.full((1, 3, height, width), padding, np.float32)
        self.inputs = {self.session.get_inputs()[0].name: self.tensor}
        self.cells = np.array(
            [(x, y, s) for s in STRIDES for y in range(height // s) for x in range(width // s)]
        )

    def run(self, bgr: Array, outputs: list[str] | None = None) -> list[Array]:
        height, width = (round(side / self.shrink) for side in bgr.shape[:2])
        self.tensor[0, :, :height, :width] = cv2.split(cv2.resize(bgr, (width, height)))
        return list(self.session.run(outputs, self.inputs))

    def decode(self, boxes: Array, scores: Array, least: float, iou: float) -> tuple[Array, Array]:
        """The corners, in the frame, and the scores of the boxes that survive suppression."""
        kept = np.flatnonzero(scores >= least)
        boxes, scores, cells = boxes[kept], scores[kept], self.cells[kept]
        pixels = cells[:, 2:] * self.shrink
        sides = np.exp(boxes[:, 2:4]) * pixels
        corner = (boxes[:, :2] + cells[:, :2]) * pixels - sides / 2
        best = list(cv2.dnn.NMSBoxes(np.hstack([corner, sides]).tolist(), scores, least, iou))
        return np.hstack([corner, corner + sides])[best], scores[best]


def as_object(corners: Array, identity: int = 0) -> dict[str, float]:
    left, top, right, bottom = map(float, corners)
    return {"id": identity, "x": left, "y": top, "width": right - left, "height": bottom - top}


class YuNet:
    """Faces, in the frame fitted into 960x540. A smaller frame is not enlarged."""

    MODEL = "yunet_n_320_320.onnx"
    OUTPUTS = [f"{kind}_{stride}" for kind in ("cls", "obj", "bbox") for stride in STRIDES]

    def __init__(self, model: Path, frame: Size) -> None:
        shrink = max(frame[0] / 960, frame[1] / 540, 1)
        width, height = ((round(side / shrink) + 31) // 32 * 32 for side in frame)
        self.network = Network(model, (width, height), shrink, padding=0)

    def __call__(self, bgr: Array) -> Objects:
        outputs = self.network.run(bgr, self.OUTPUTS)
        face, anything, boxes = (np.hstack(outputs[i : i + 3])[0] for i in (0, 3, 6))
        corners, _ = self.network.decode(boxes, np.sqrt(face * anything)[:, 0], least=0.6, iou=0.3)
        return [as_object(box) for box in corners]


class YoloxByteTrack:
    """People, in the frame letterboxed into `size`.

    The three score thresholds had the best mean MOTA of seven settings, the defaults among them, on
    PETS09-S2L1, MOT16-11, TUD-Campus and TUD-Stadtmitte at 416x416.
    """

    MODEL = "yolox_nano.onnx"

    def __init__(self, model: Path, frame: Size, size: Size, rate: float) -> None:
        shrink = max(frame[0] / size[0], frame[1] / size[1])
        self.network = Network(model, size, shrink, padding=114)
        self.tracker = trackers.ByteTrackTracker(
            frame_rate=rate, high_conf_det_threshold=0.5, track_activation_threshold=0.6
        )

    def __call__(self, bgr: Array) -> Objects:
        cells = self.network.run(bgr)[0][0]
        corners, scores = self.network.decode(cells, cells[:, 4] * cells[:, 5], least=0.3, iou=0.45)
        tracks = self.tracker.update(supervision.Detections(corners, confidence=scores))
        return [
            as_object(box, int(identity))
            for box, identity in zip(tracks.xyxy, np.asarray(tracks.tracker_id), strict=True)
            if identity >= 0
        ]
