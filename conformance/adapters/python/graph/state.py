"""What lasts from one frame to the next (chapter 1), apart from the nodes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .settings import ActorClass, ActorSettings, Client
from .viewers import ORIGIN, Point, Viewer

NEVER = -1  # Before every frame.


@dataclass(eq=False)
class Actor:
    id: int
    actor_class: ActorClass
    settings: ActorSettings
    location: Point = ORIGIN
    in_map: bool = False
    level: int | None = None
    owner: int | None = None
    team: int | None = None
    presence: Literal["waiting", "in_graph", "torn_off", "destroyed"] = "waiting"
    wants_dormancy: bool = False
    pinned: Point | None = None
    forced: int = NEVER
    dependents: list[Actor] = field(default_factory=list)

    @property
    def seen_at(self) -> Point:
        """Where the graph takes it to be (`layer.location`)."""
        return self.location if self.pinned is None else self.pinned


def by_id(actors: Iterable[Actor]) -> list[Actor]:
    """`graph.order`"""
    return sorted(actors, key=lambda actor: actor.id)


@dataclass
class Link:
    """What one connection knows of one actor."""

    cull_distance: float
    period: int
    fast_period: int
    channel: Literal["none", "open", "settling", "closing"] = "none"
    until: int = NEVER  # The frame at whose end the channel stops settling or closing.
    last_sent: int = NEVER
    next_frame: int = 0
    fast_next_frame: int = 0
    close_frame: int = 0
    dormant_since: int = NEVER
    trickling: bool = False
    on_client: bool = False

    @property
    def is_dormant(self) -> bool:
        return self.dormant_since != NEVER

    @property
    def is_live(self) -> bool:
        return self.channel in ("open", "settling")

    def keep_until(self, frame: int) -> None:
        """A close frame only ever rises (`channel.close-frame`)."""
        self.close_frame = max(self.close_frame, frame)

    def end_dormancy(self) -> None:
        self.dormant_since = NEVER
        self.trickling = False
        if self.channel == "settling":
            self.channel = "open"


@dataclass(eq=False)
class Connection:
    id: int
    client: Client
    viewers: list[Viewer] = field(default_factory=list)
    links: dict[Actor, Link] = field(default_factory=dict)
    debt: int = 0
    notices: list[Actor] = field(default_factory=list)
    parked: list[Actor] = field(default_factory=list)
    looked_from: list[Point] = field(default_factory=list)

    def link(self, actor: Actor) -> None:
        """`layer.connection`"""
        settings = actor.settings
        self.links[actor] = Link(settings.cull_distance, settings.period, settings.fast_period)

    def sees_level_of(self, actor: Actor) -> bool:
        return actor.level is None or actor.level in self.client.levels

    def is_own(self, actor: Actor) -> bool:
        """Whether it is some viewer's controller or view target."""
        return any(actor.id in (viewer.controller, viewer.target) for viewer in self.viewers)

    def nearest_viewer(self, actor: Actor) -> Viewer:
        return min(self.viewers, key=lambda viewer: viewer.squared(actor.seen_at))

    def squared_distance(self, actor: Actor) -> float:
        return self.nearest_viewer(actor).squared(actor.seen_at)

    def is_due(self, actor: Actor, frame: int) -> bool:
        """`filter.due`"""
        link = self.links[actor]
        return link.next_frame <= frame or actor.forced > link.last_sent

    def is_culled(self, actor: Actor) -> bool:
        """`filter.distance`, `filter.exact`"""
        cull = self.links[actor].cull_distance
        can_cull = actor.settings.distance_scale > 0 and cull > 0
        return can_cull and self.squared_distance(actor) > cull * cull

    def is_full(self) -> bool:
        """`channel.limit`"""
        channels = sum(link.channel != "none" for link in self.links.values())
        return channels >= self.client.max_channels
