"""Cameras, and how far and in what direction things lie from them (`graph.arithmetic`)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

Point = Sequence[float]
ORIGIN = (0.0, 0.0, 0.0)


def _offset(start: Point, end: Point) -> list[float]:
    return [float(to) - float(from_) for from_, to in zip(start, end)]


def flat_squared(start: Point, end: Point) -> float:
    """The squared distance on the ground plane."""
    dx, dy, _ = _offset(start, end)
    return dx * dx + dy * dy


class Viewer(NamedTuple):
    location: Point = ORIGIN
    direction: Point = (1.0, 0.0, 0.0)
    controller: int | None = None
    target: int | None = None

    def squared(self, point: Point) -> float:
        dx, dy, dz = _offset(self.location, point)
        return dx * dx + dy * dy + dz * dz

    def distance(self, point: Point) -> float:
        return math.sqrt(self.squared(point))

    def dot(self, point: Point) -> float:
        distance = self.distance(point)
        if distance == 0:
            return 1.0
        dx, dy, dz = _offset(self.location, point)
        x, y, z = self.direction
        return min(max((x * dx + y * dy + z * dz) / distance, -1.0), 1.0)
