"""Prediction 3: the sync post's predictor."""

from __future__ import annotations

from .client import Now, Predictor
from .pose import ZERO, Pose


class Published(Predictor):
    takes_no_pawn_location = True
    target = shown = ZERO
    yaw = speed = 0.0
    received_in = read_in = 0

    def sample(self, sample: Pose, now: Now, period: float, was_valid: bool) -> None:
        frames = now.frame - self.received_in
        distance = abs(sample.location - self.target)
        self.speed = distance / frames * self.speed_factor if frames else 0
        self.target, self.yaw, self.received_in = sample.location, sample.yaw, now.frame

    def pawn(self, pawn: Pose, now: Now) -> None:
        self.target = self.shown = pawn.location
        self.read_in = now.frame

    def read(self, now: Now) -> Pose:
        if now.frame > self.read_in:
            gap = self.target - self.shown
            step = self.speed * (now.frame - self.read_in)
            if abs(gap) >= self.jump_distance:
                self.shown = self.target
            elif abs(gap) ** 2 >= 1e-8:
                self.shown += gap * (step / abs(gap))
            self.read_in = now.frame
        return Pose(self.shown, self.yaw)
