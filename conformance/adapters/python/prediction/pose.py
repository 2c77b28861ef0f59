"""Locations, poses and the arithmetic on them."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Vector:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vector) -> Vector:
        return self + other * -1

    def __mul__(self, factor: float) -> Vector:
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __abs__(self) -> float:
        return math.hypot(self.x, self.y, self.z)

    def shortened(self, most: float) -> Vector:
        return self * (most / abs(self)) if abs(self) > most else self


ZERO = Vector()


@dataclass(frozen=True)
class Pose:
    location: Vector = ZERO
    yaw: float = 0.0

    def moved(self, by: Vector, turned: float = 0.0) -> Pose:
        return Pose(self.location + by, (self.yaw + turned) % 360)

    def towards(self, other: Pose, share: float) -> Pose:
        way = other.location - self.location
        return self.moved(way * share, turn(self.yaw, other.yaw) * share)


def turn(start: float, end: float) -> float:
    """predict.yaw"""
    return (end - start + 180) % 360 - 180


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))
