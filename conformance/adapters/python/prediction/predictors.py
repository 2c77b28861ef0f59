"""Prediction 4: the other predictors."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass

from .client import Now, Predictor
from .pose import ZERO, Pose, Vector, clamp, turn


@dataclass(frozen=True)
class Stride:
    travel: Vector
    span: float
    velocity: Vector
    long: bool


class Timed(Predictor):
    """While `receive` runs, `last`, `arrived` and `period` are still the previous sample's."""

    last = Pose()
    arrived = 0.0
    period = 0.2
    stride_velocity = ZERO

    def sample(self, sample: Pose, now: Now, period: float, was_valid: bool) -> None:
        span = period * max(1, math.floor((now.seconds - self.arrived) / period + 0.5))
        travel = sample.location - self.last.location
        stride = Stride(travel, span, travel * (1 / span), abs(travel) >= self.jump_distance)
        is_surprise = abs(travel - self.stride_velocity * span) >= self.jump_distance
        if not was_valid or (stride.long and is_surprise):
            self.restart(sample, now.seconds)
        else:
            self.receive(sample, stride, now.seconds, period)
        self.stride_velocity = stride.velocity if was_valid else ZERO
        self.last, self.arrived, self.period = sample, now.seconds, period

    def pawn(self, pawn: Pose, now: Now) -> None:
        """Some take no notice."""

    @abstractmethod
    def restart(self, sample: Pose, now: float) -> None: ...

    @abstractmethod
    def receive(self, sample: Pose, stride: Stride, now: float, period: float) -> None: ...


class Hold(Timed):
    def restart(self, sample: Pose, now: float) -> None:
        """There is no state but the last sample."""

    def receive(self, sample: Pose, stride: Stride, now: float, period: float) -> None:
        """There is no state but the last sample."""

    def read(self, now: Now) -> Pose:
        return self.last


class Clamped(Timed):
    def restart(self, sample: Pose, now: float) -> None:
        self.shown, self.shown_at = sample, now
        self.speed = self.turn_rate = 0.0

    def receive(self, sample: Pose, stride: Stride, now: float, period: float) -> None:
        behind = abs(self.last.location - self.shown.location)
        self.speed = self.speed_factor * max(abs(stride.travel), behind) / stride.span
        self.turn_rate = self.speed_factor * abs(turn(self.shown.yaw, sample.yaw)) / stride.span

    def pawn(self, pawn: Pose, now: Now) -> None:
        self.shown, self.shown_at = pawn, now.seconds

    def read(self, now: Now) -> Pose:
        dt = now.seconds - self.shown_at
        step = (self.last.location - self.shown.location).shortened(self.speed * dt)
        most = self.turn_rate * dt
        self.shown = self.shown.moved(step, clamp(turn(self.shown.yaw, self.last.yaw), -most, most))
        self.shown_at = now.seconds
        return self.shown


class Interpolate(Timed):
    def restart(self, sample: Pose, now: float) -> None:
        self.keys = [(now, sample)]

    def receive(self, sample: Pose, stride: Stride, now: float, period: float) -> None:
        due, pose = self.keys[-1]
        if due <= now:
            self.keys = [(now, pose), (now + 2 * period, sample)]
        else:
            wanted = clamp(due + stride.span, now + period, now + 3 * period)
            self.keys.append((max(due, wanted), sample))

    def read(self, now: Now) -> Pose:
        while len(self.keys) > 1 and self.keys[1][0] <= now.seconds:
            del self.keys[0]
        if len(self.keys) == 1:
            return self.keys[0][1]
        (start, before), (end, after) = self.keys[:2]
        return before.towards(after, (now.seconds - start) / (end - start))


class Blend(Timed):
    v = ZERO

    def restart(self, sample: Pose, now: float) -> None:
        self.start, self.start_v, self.v, self.began = sample, ZERO, ZERO, now

    def receive(self, sample: Pose, stride: Stride, now: float, period: float) -> None:
        self.start, self.start_v = self.at(now)
        self.v, self.began = stride.velocity, now

    def pawn(self, pawn: Pose, now: Now) -> None:
        self.start, self.start_v, self.began = pawn, self.v, now.seconds

    def read(self, now: Now) -> Pose:
        return self.at(now.seconds)[0]

    def at(self, now: float) -> tuple[Pose, Vector]:
        age, t = now - self.arrived, now - self.began
        projected = self.last.moved(self.v * min(age, 2 * self.period))
        if t >= self.period:
            return projected, ZERO if age > 2 * self.period else self.v
        w = self.start_v + (self.v - self.start_v) * (t / self.period)
        return self.start.moved(w * t).towards(projected, t / self.period), w


class Spring(Timed):
    v = ZERO
    n = 0
    usual = 0.0
    firmness = unsteadiness = 1.0

    def restart(self, sample: Pose, now: float) -> None:
        self.mean = self.v = self.shown_v = ZERO
        self.shown, self.shown_at = sample, now

    def receive(self, sample: Pose, stride: Stride, now: float, period: float) -> None:
        before = stride.velocity if stride.long else self.mean
        self.mean = stride.velocity.shortened(abs(before) + 5000 * stride.span)
        self.v = self.mean + (self.mean - before) * 0.25
        self.unsteadiness = clamp(2 * abs(self.mean - before) / (abs(self.mean) + 1), 0.05, 1)

        coasted = self.shown.location + self.shown_v * (now - self.shown_at)
        miss = abs(sample.location - coasted) + 1
        self.n = min(self.n + 1, 16)
        self.usual += (miss - self.usual) / self.n
        self.firmness = clamp((self.usual / miss) ** 0.25, 0.5, 2)

    def pawn(self, pawn: Pose, now: Now) -> None:
        self.shown, self.shown_v, self.shown_at = pawn, self.v, now.seconds

    def estimate(self, t: float) -> Vector:
        age = min(t - self.arrived, 3 * self.period)
        fades = (0.3 / self.unsteadiness, 0.15 / self.unsteadiness)
        flat, up = (f * (1 - math.exp(-age / f)) if age > 0 else age for f in fades)
        return self.last.location + Vector(self.v.x * flat, self.v.y * flat, self.v.z * up)

    def read(self, now: Now) -> Pose:
        dt = now.seconds - self.shown_at
        if dt < 0.0001:
            return self.shown
        omega = 2.3 * self.firmness / (self.period**2 * max(dt, 1 / 60)) ** (1 / 3)
        theta = omega * dt / math.sqrt(2)
        r = math.exp(-theta)
        here, estimate = self.shown.location, self.estimate(now.seconds)
        offset = here - self.estimate(self.shown_at)
        coasting = here + self.shown_v * dt - estimate
        following = estimate + offset * (2 * r * math.cos(theta)) + (coasting - offset * 2) * r**2
        turned = turn(self.shown.yaw, self.last.yaw) * (1 - math.exp(-4 * dt / self.period))
        self.shown_v = (following - here) * (1 / dt)
        self.shown, self.shown_at = self.shown.moved(following - here, turned), now.seconds
        return self.shown
