"""Prediction 1: what the server collects, and whose turn it is."""

from __future__ import annotations

from dataclasses import dataclass

from .pose import Pose, Vector


@dataclass
class Connection:
    left: int = 0
    counted_in: int | None = None
    due: bool = False


class Replicator:
    def __init__(self, interval: int, no_pawn: Vector) -> None:
        self.interval = interval
        self.no_pawn = Pose(no_pawn, 0)
        self.collected_in: int | None = None
        self.elapsed = 1
        self.records: list[tuple[int, Pose]] = []

    def collect(self, frame: int, players: list[tuple[int, Pose | None]]) -> None:
        if frame == self.collected_in:
            return
        if self.collected_in is not None:
            self.elapsed = max(1, min(frame - self.collected_in, self.interval + 1))
        self.collected_in = frame
        self.records = [(uid, pawn or self.no_pawn) for uid, pawn in players]

    def message(self, connection: Connection) -> list[tuple[int, Pose]]:
        if connection.counted_in != self.collected_in:
            connection.counted_in = self.collected_in
            connection.left -= self.elapsed
            connection.due = connection.left <= 0
            if connection.due:
                connection.left = self.interval
        return self.records if connection.due else []
