"""The grid and its cells (chapter 5)."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import Callable, Literal

from .nodes import Node
from .state import Actor, by_id
from .turn import Turn
from .viewers import Point

Part = Literal["still", "moving", "sleeping"]
Square = tuple[int, int]  # A cell's column and row.
X, Y = 0, 1


def _part_of(actor: Actor) -> Part:
    """`grid.routes`"""
    placement = actor.actor_class.placement
    if actor.wants_dormancy and placement != "dynamic":
        return "sleeping"
    return "still" if placement == "static" else "moving"


class Cell(Node):
    """`node.cell`"""

    def __init__(self, moving: Node, sleeping: Node) -> None:
        super().__init__()
        self._parts: dict[Part, Node] = {"still": Node(), "moving": moving, "sleeping": sleeping}
        self._held_in: dict[Actor, Node] = {}

    def add(self, actor: Actor) -> None:
        self._held_in[actor] = self._parts[_part_of(actor)]
        self._held_in[actor].add(actor)

    def remove(self, actor: Actor) -> None:
        self._held_in.pop(actor).remove(actor)

    def change_part(self, actor: Actor) -> None:
        self.remove(actor)
        self.add(actor)

    def gather(self, turn: Turn) -> None:
        for part in self._parts.values():
            part.gather(turn)


@dataclass
class Grid(Node):
    new_cell: Callable[[], Cell]
    cell_size: float = 10000.0
    bias: Point = (-150000.0, -200000.0)
    far_corner: Point | None = None
    max_z: float | None = None

    def __post_init__(self) -> None:
        self._next_bias = list(self.bias)
        self._cells: dict[Square, Cell] = defaultdict(self.new_cell)
        self._reach: dict[Actor, float] = {}
        self._filed_in: dict[Actor, set[Square]] = {}

    def add(self, actor: Actor) -> None:
        self._reach[actor] = actor.settings.cull_distance  # `grid.reach`
        self._file(actor)

    def remove(self, actor: Actor) -> None:
        self._move(actor, set())
        del self._filed_in[actor]
        del self._reach[actor]

    def change_part(self, actor: Actor) -> None:
        self._move(actor, set())
        self._file(actor)

    def prepare(self) -> None:
        for actor in by_id(self._reach):
            if _part_of(actor) == "moving":
                self._file(actor)
        if self._next_bias != list(self.bias):  # `grid.rebuild`
            self.bias = tuple(self._next_bias)
            self._cells.clear()
            self._filed_in.clear()
            for actor in by_id(self._reach):
                self._file(actor)

    def gather(self, turn: Turn) -> None:
        """`grid.viewer`"""
        squares: list[Square] = []
        for viewer in turn.connection.viewers:
            if self.max_z is None or viewer.location[2] <= self.max_z:
                squares += self._squares(viewer.location, reach=0)
        for square in dict.fromkeys(squares):
            self._cells[square].gather(turn)

    def _file(self, actor: Actor) -> None:
        actor.pinned = None if _part_of(actor) == "moving" else actor.seen_at  # `layer.location`
        self._make_room(actor)
        self._move(actor, self._squares(actor.seen_at, self._reach[actor]))

    def _make_room(self, actor: Actor) -> None:
        if self.far_corner is None and actor.actor_class.rebuilds_grid:
            for axis in (X, Y):
                if actor.seen_at[axis] < self._next_bias[axis]:
                    self._next_bias[axis] = actor.seen_at[axis] - self.cell_size / 2

    def _move(self, actor: Actor, squares: set[Square]) -> None:
        """The actor keeps its place in the cells that it stays in (`grid.refile`)."""
        before = self._filed_in.get(actor, set())
        for square in before - squares:
            self._cells[square].remove(actor)
        for square in squares - before:
            self._cells[square].add(actor)
        self._filed_in[actor] = squares

    def _squares(self, point: Point, reach: float) -> set[Square]:
        """`grid.cells`"""
        return set(product(self._span(point, X, reach), self._span(point, Y, reach)))

    def _span(self, point: Point, axis: int, reach: float) -> range:
        """`grid.rounding`"""
        place = point[axis]
        if self.far_corner is not None:  # `grid.clamp`
            place = min(max(place, self.bias[axis]), self.far_corner[axis])
        first = max(0, int((place - self.bias[axis] - reach) / self.cell_size))
        last = max(0, int((place - self.bias[axis] + reach) / self.cell_size))
        return range(first, last + 1)
