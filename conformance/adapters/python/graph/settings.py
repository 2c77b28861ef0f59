"""The settings of a graph, a client, an actor and a class (chapter 6)."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

MAX_PERIOD = 65535

Changes = Mapping[str, Any]  # Some of the keys of `ActorSettings`.
Placement = Literal["static", "dynamic", "dormancy"]


class Settings(NamedTuple):
    tick_rate: float = 30
    channel_grace: int = 2
    max_distance: float = 60000.0
    max_starvation: int = 20
    viewers_first: bool = True
    opening_budget: int = 0
    fast_budget: int = 2048
    fast_distance_share: float = 0.1
    fast_skip: int = 3
    notice_distance: float = 15000.0

    def period_of(self, frequency: float) -> int:
        """`layer.frequency`"""
        return max(1, math.floor(min(self.tick_rate / frequency, MAX_PERIOD) + 0.5))


class Client(NamedTuple):
    bytes_per_second: int = 100000
    ack_delay: int = 3
    max_channels: int = 32767
    team: int | None = None
    levels: Sequence[int] = ()


class ActorSettings(NamedTuple):
    cull_distance: float = 0.0
    distance_scale: float = 1.0
    starvation_scale: float = 1.0
    bias: float = 0.0
    period: int = 1
    fast_period: int = 1
    channel_timeout: int = 4
    temporary: bool = False
    bits: int = 100
    opening_bits: int = 0
    fast_bits: int = 0


@dataclass
class ActorClass:
    name: str
    parent: ActorClass | None = None
    route: Sequence[str] = ()
    placement: Placement = "dynamic"
    rebuilds_grid: bool = True
    changes: dict[str, Any] = field(default_factory=dict)
    copy: ActorSettings | None = None

    def subclass(self, name: str) -> ActorClass:
        """`layer.route`"""
        return ActorClass(name, self, self.route, self.placement, self.rebuilds_grid)

    def is_a(self, name: str) -> bool:
        return self.name == name or (self.parent is not None and self.parent.is_a(name))

    def settings(self) -> ActorSettings:
        """`layer.class`"""
        if self.copy is not None:
            return self.copy
        inherited = self.parent.settings() if self.parent else ActorSettings()
        return inherited._replace(**self.changes)

    def change(self, changes: Changes) -> None:
        if self.copy is None:
            self.changes.update(changes)
        else:
            self.copy = self.copy._replace(**changes)
