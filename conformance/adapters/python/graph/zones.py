"""The spatial frequency node, which sends while it is gathered (chapter 4)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .nodes import Node
from .state import NEVER, Actor, by_id
from .turn import Turn


class Zone(NamedTuple):
    """The distance and each period are pairs: near, and far."""

    max_dot: float
    distance: Sequence[float]
    period: Sequence[int]
    fast_period: Sequence[int] | None = None

    def between(self, periods: Sequence[int], share: float) -> int:
        """The period at a share of the cull distance (`zone.period`)."""
        start, end = self.distance
        near, far = periods
        if share <= start:
            return near
        if share >= end:
            return far
        return near + math.ceil((far - near) * ((share - start) / (end - start)))


ZONES = (
    Zone(0.0, (0.05, 0.1), (6, 30)),
    Zone(0.71, (0.05, 0.1), (3, 6)),
    Zone(1.0, (0.1, 0.5), (2, 6)),
)
FAST_ZONES = (
    Zone(0.0, (0.05, 0.1), (30, 30)),
    Zone(0.71, (0.05, 0.1), (30, 30)),
    Zone(1.0, (0.1, 0.5), (6, 30), (2, 3)),
)


class _Queued(NamedTuple):
    due_at: int
    actor: Actor
    fast: bool


@dataclass
class SpatialFrequency(Node):
    zones: Sequence[Zone] = ZONES
    fast_zones: Sequence[Zone] = FAST_ZONES
    budget: int = 2730
    max_nearest: int | None = None

    def gather(self, turn: Turn) -> None:
        """`zone.send`"""
        queue = filter(None, (self._schedule(turn, actor) for actor in self._nearest(turn)))
        bits = 0
        for _, actor, fast in sorted(queue, key=lambda each: (each.due_at, each.actor.id)):
            if fast:
                bits += turn.send_fast(actor)
            elif turn.links[actor].last_sent < turn.frame:
                bits += turn.send(actor)
            if bits > self.budget:
                break

    def _nearest(self, turn: Turn) -> list[Actor]:
        """`zone.choice`"""
        connection = turn.connection
        targets = [viewer.target for viewer in connection.viewers]
        near = (
            actor
            for actor in turn.visible(by_id(self.actors))
            if not (turn.links[actor].is_dormant or connection.is_culled(actor))
            and actor.id not in targets
        )
        return sorted(near, key=connection.squared_distance)[: self.max_nearest]

    def _schedule(self, turn: Turn, actor: Actor) -> _Queued | None:
        """Gives the link its zone's periods, and says how the actor is to go, if at all."""
        viewer = turn.connection.nearest_viewer(actor)
        zones = self.fast_zones if actor.settings.fast_bits > 0 else self.zones
        zone = next((each for each in zones if viewer.dot(actor.seen_at) <= each.max_dot), None)
        if zone is None:
            return None

        link = turn.links[actor]
        share = viewer.distance(actor.seen_at) / link.cull_distance if link.cull_distance else 0
        link.period = zone.between(zone.period, share)
        link.next_frame = 0 if link.last_sent == NEVER else link.last_sent + link.period
        if zone.fast_period:
            link.fast_period = zone.between(zone.fast_period, share)
        turn.refresh(actor)

        if turn.connection.is_due(actor, turn.frame):
            return _Queued(link.next_frame, actor, fast=False)
        return _Queued(link.fast_next_frame, actor, fast=True) if zone.fast_period else None
