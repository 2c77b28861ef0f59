"""One connection's share of one frame: what it is offered, and how an actor is sent (chapter 3)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .settings import Settings
from .state import Actor, Connection

CloseReason = Literal["timeout", "dormant", "tear_off", "temporary", "destroyed"]


class Send(NamedTuple):
    actor: Actor
    bits: int
    score: float | None


@dataclass
class Events:
    """What happened in a turn. Each list is in the order in which it did."""

    sent: list[Send] = field(default_factory=list)
    opened: list[Actor] = field(default_factory=list)
    fast: list[Actor] = field(default_factory=list)
    starved: list[Actor] = field(default_factory=list)
    refused: list[Actor] = field(default_factory=list)
    notices: list[Actor] = field(default_factory=list)
    closed: list[tuple[Actor, CloseReason]] = field(default_factory=list)

    def pre_replicated(self) -> list[Actor]:
        """`send.pre-replication`"""
        return [send.actor for send in self.sent] + self.refused


class Turn:
    def __init__(self, settings: Settings, frame: int, connection: Connection) -> None:
        self.settings = settings
        self.frame = frame
        self.connection = connection
        self.links = connection.links
        self.offered: set[Actor] = set()
        self.lifted: set[Actor] = set()
        self.offered_fast: set[Actor] = set()
        self.events = Events()

    def visible(self, actors: Iterable[Actor]) -> Iterator[Actor]:
        return filter(self.connection.sees_level_of, actors)

    def offer(self, actors: Iterable[Actor], *, lifted: bool = False) -> None:
        """Offers those that are not in a hidden level (`node.list`)."""
        (self.lifted if lifted else self.offered).update(self.visible(actors))

    def refresh(self, actor: Actor) -> None:
        """`channel.close-frame`"""
        link = self.links[actor]
        timeout = actor.settings.channel_timeout
        if timeout > 0:
            link.keep_until(self.frame + link.period + timeout + self.settings.channel_grace)

    def dependents(self, actor: Actor) -> Iterator[Actor]:
        """Those that are not passed over (`send.dependent-level`)."""
        return self.visible(each for each in actor.dependents if each.presence == "in_graph")

    def send(self, actor: Actor, score: float | None = None) -> int:
        """Gives the bits of the actor and its dependents (`send.steps`)."""
        link = self.links[actor]
        if link.channel == "closing":
            return 0
        link.last_sent = self.frame
        link.next_frame = self.frame + link.period
        if link.channel == "none" and self.connection.is_full():
            self.events.refused.append(actor)
            return 0

        bits = self._write(actor)
        self.events.sent.append(Send(actor, bits, score))
        if actor.presence == "torn_off":
            self.close(actor, "tear_off")
        elif actor.settings.temporary:
            self.close(actor, "temporary")
        elif actor.wants_dormancy and link.channel == "open":
            link.channel = "settling"
            link.until = self.frame + self.connection.client.ack_delay
        return bits + self._send_dependents(actor)

    def _write(self, actor: Actor) -> int:
        link = self.links[actor]
        if link.channel == "none":
            link.channel = "open"
            link.on_client = True
            self.events.opened.append(actor)
            return actor.settings.bits + actor.settings.opening_bits
        return 0 if link.channel == "settling" else actor.settings.bits

    def _send_dependents(self, actor: Actor) -> int:
        """`send.dependents`"""
        floor = self.links[actor].close_frame
        bits = 0
        for dependent in self.dependents(actor):
            self.refresh(dependent)
            self.links[dependent].keep_until(floor)
            if self.connection.is_due(dependent, self.frame):
                bits += self.send(dependent)
        return bits

    def send_fast(self, actor: Actor) -> int:
        """`fast.channel`"""
        link = self.links[actor]
        if actor.settings.fast_bits == 0 or not link.is_live:
            return 0
        if link.fast_next_frame > self.frame or link.last_sent == self.frame:
            return 0
        link.fast_next_frame = self.frame + link.fast_period
        self.events.fast.append(actor)
        return actor.settings.fast_bits

    def close(self, actor: Actor, reason: CloseReason) -> None:
        """`channel.closing`"""
        link = self.links[actor]
        link.channel = "closing"
        link.until = self.frame + self.connection.client.ack_delay
        if reason in ("timeout", "destroyed"):
            link.on_client = False
        self.events.closed.append((actor, reason))
