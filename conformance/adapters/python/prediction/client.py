"""Prediction 2: messages in, and a pose for each player out."""

from __future__ import annotations

import math
import statistics
from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass

from .pose import Pose, Vector


@dataclass(frozen=True)
class Now:
    frame: int
    seconds: float


class Predictor(ABC):
    takes_no_pawn_location = False

    def __init__(self, speed_factor: float = 1.1, jump_distance: float = 1000) -> None:
        self.speed_factor = speed_factor
        self.jump_distance = jump_distance

    @abstractmethod
    def sample(self, sample: Pose, now: Now, period: float, was_valid: bool) -> None: ...

    @abstractmethod
    def pawn(self, pawn: Pose, now: Now) -> None: ...

    @abstractmethod
    def read(self, now: Now) -> Pose: ...


class Client:
    def __init__(self, no_pawn: Vector) -> None:
        self.no_pawn = no_pawn
        self.players: dict[int, Predictor] = {}
        self.valid: set[int] = set()
        self.last_message: float | None = None
        self.gaps: list[float] = []

    def join(self, uid: int, predictor: Predictor) -> None:
        self.players[uid] = predictor
        self.valid.discard(uid)

    def leave(self, uid: int) -> None:
        self.players.pop(uid, None)

    def receive(self, records: list[tuple[int, Pose]], now: Now) -> None:
        if not records:
            return
        period = self._period(now.seconds)
        for uid, pose in records:
            predictor = self.players.get(uid)
            if predictor and self._takes(predictor, pose):
                predictor.sample(pose, now, period, uid in self.valid)
                self.valid.add(uid)
            else:
                self.valid.discard(uid)
        self.valid &= {uid for uid, _ in records}

    def read(self, uid: int, pawn: Pose | None, now: Now) -> Pose | None:
        if uid not in self.players:
            return None
        if pawn:
            self.players[uid].pawn(pawn, now)
            return pawn
        return self.players[uid].read(now) if uid in self.valid else None

    def _takes(self, predictor: Predictor, pose: Pose) -> bool:
        if pose.location == self.no_pawn and not predictor.takes_no_pawn_location:
            return False
        return math.isfinite(pose.yaw) and all(abs(c) <= 1e15 for c in astuple(pose.location))

    def _period(self, seconds: float) -> float:
        if self.last_message is not None and seconds - self.last_message >= 0.001:
            self.gaps = [*self.gaps, seconds - self.last_message][-15:]
        self.last_message = seconds
        return statistics.median_low(self.gaps or [0.2])
