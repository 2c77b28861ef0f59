"""The nodes of chapter 4, but for the spatial frequency node, which is in `zones`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from .state import NEVER, Actor, Connection, by_id
from .turn import Turn


@dataclass
class Node:
    """A plain list (`node.list`), on which every other kind builds."""

    actors: set[Actor] = field(default_factory=set, init=False)

    def add(self, actor: Actor) -> None:
        self.actors.add(actor)

    def remove(self, actor: Actor) -> None:
        self.actors.remove(actor)

    def change_part(self, actor: Actor) -> None:
        """Called when one of its actors that is not dynamic sleeps or wakes (`grid.routes`)."""

    def prepare(self) -> None:
        """Called once in each frame, before any turn."""

    def gather(self, turn: Turn) -> None:
        turn.offer(self.actors)


def _in_graph(turn: Turn) -> list[Actor]:
    return [actor for actor in turn.links if actor.presence == "in_graph"]


@dataclass
class AlwaysRelevant(Node):
    """`node.always-relevant`"""

    classes: Sequence[str] = ()

    def gather(self, turn: Turn) -> None:
        turn.offer(self.actors)
        for name in self.classes:
            turn.offer(actor for actor in _in_graph(turn) if actor.actor_class.is_a(name))


class ViewerNode(Node):
    """`node.viewer`"""

    def gather(self, turn: Turn) -> None:
        turn.offer(self.actors)
        turn.lifted.update(filter(turn.connection.is_own, _in_graph(turn)))


class TearOff(Node):
    """`node.tear-off`"""

    def gather(self, turn: Turn) -> None:
        turn.offered.update(actor for actor in self.actors if turn.links[actor].channel == "open")


@dataclass
class Team(Node):
    """`node.team`"""

    culled: bool = False

    def gather(self, turn: Turn) -> None:
        team = turn.connection.client.team
        if team is not None:
            mates = (actor for actor in self.actors if actor.team == team)
            turn.offer(mates, lifted=not self.culled)


@dataclass
class Frustum(Node):
    """`node.frustum`"""

    min_dot: float = 0.5
    near: float = 0.0

    def gather(self, turn: Turn) -> None:
        for viewer in turn.connection.viewers:
            turn.offer(
                actor
                for actor in self.actors
                if viewer.dot(actor.seen_at) >= self.min_dot
                or viewer.squared(actor.seen_at) <= self.near * self.near
            )


@dataclass
class Limiter(Node):
    """`node.limiter`"""

    per_frame: int = 2

    def gather(self, turn: Turn) -> None:
        if self.actors:
            groups = math.ceil(len(self.actors) / self.per_frame)
            start = turn.frame % groups * self.per_frame
            turn.offer(by_id(self.actors)[start : start + self.per_frame])


class Threshold(NamedTuple):
    max_actors: int
    buckets: int


@dataclass
class Buckets(Node):
    """Its `actors` are only those in streaming levels, which have no bucket (`node.buckets`)."""

    buckets: int = 3
    fast_path: bool = False
    fast_modulo: int = 1
    thresholds: Sequence[Threshold] = ()
    _bucket_of: dict[Actor, int] = field(default_factory=dict, init=False)

    def add(self, actor: Actor) -> None:
        if actor.level is not None:
            super().add(actor)
            return
        taken = list(self._bucket_of.values())
        self._bucket_of[actor] = min(range(self.buckets), key=taken.count)  # `node.emptiest`
        self._check_thresholds()

    def remove(self, actor: Actor) -> None:
        if actor.level is not None:
            super().remove(actor)
            return
        del self._bucket_of[actor]
        self._check_thresholds()

    def _check_thresholds(self) -> None:
        """`node.thresholds`"""
        met = [each.buckets for each in self.thresholds if each.max_actors >= len(self._bucket_of)]
        if met and met[0] != self.buckets:
            self.buckets = met[0]
            for index, actor in enumerate(by_id(self._bucket_of)):
                self._bucket_of[actor] = index % self.buckets

    def gather(self, turn: Turn) -> None:
        turn.offer(self.actors)
        for actor, bucket in self._bucket_of.items():
            if bucket == turn.frame % self.buckets:
                turn.offered.add(actor)
            elif self.fast_path and turn.frame % self.fast_modulo == 0:  # `node.fast-buckets`
                turn.offered_fast.add(actor)


class _Gathers(NamedTuple):
    total: int = 0
    last: int = NEVER


@dataclass
class Dormancy(Node):
    """`node.dormancy`, `dormancy.trickle`"""

    trickle: bool = True
    trickle_after: int = 10
    # Not by id, since a connection that takes an old id starts afresh.
    _gathers: WeakKeyDictionary[Connection, _Gathers] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def gather(self, turn: Turn) -> None:
        gathers = self._gathers.get(turn.connection, _Gathers())
        may_trickle = self.trickle and gathers.total >= self.trickle_after
        for actor in turn.visible(reversed(by_id(self.actors))):  # `dormancy.trickle-order`
            link = turn.links[actor]
            if link.is_dormant:
                if link.dormant_since >= gathers.last:
                    may_trickle = False
                continue
            if may_trickle and not link.trickling and actor.wants_dormancy and link.cull_distance:
                link.trickling = True
                may_trickle = False
            turn.offer([actor], lifted=link.trickling)
        self._gathers[turn.connection] = _Gathers(gathers.total + 1, turn.frame)
