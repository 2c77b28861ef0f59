"""The graph: its operations, and its frame (chapters 1 and 6)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Callable

from .closing import close_channels, send_notices
from .nodes import Node, TearOff
from .priority import prioritise, run_fast_path, send_within_budget
from .settings import Settings
from .state import Actor, Connection, Link
from .turn import Events, Turn


class Graph:
    """The caller keeps to `graph.operations`, and sets the plain fields of an actor itself."""

    def __init__(
        self,
        settings: Settings,
        global_nodes: Mapping[str, Node],
        new_own_nodes: Callable[[], Mapping[str, Node]],
    ) -> None:
        self.settings = settings
        self.frame = 0
        self.actors: dict[int, Actor] = {}
        self.connections: dict[int, Connection] = {}
        self._global_nodes = global_nodes
        # These belong to an id, whether or not it is connected (`layer.owner`).
        self._own_nodes: dict[int, Mapping[str, Node]] = defaultdict(new_own_nodes)
        self._torn_off = TearOff()
        self._held_in: dict[Actor, list[Node]] = {}

    def connect(self, connection: Connection) -> None:
        self.connections[connection.id] = connection
        for actor in self.actors.values():
            connection.link(actor)
            if actor.in_map and actor.presence == "destroyed":
                connection.notices.append(actor)

    def spawn(self, actor: Actor, *, waiting: bool = False) -> None:
        self.actors[actor.id] = actor
        for connection in self.connections.values():
            connection.link(actor)
        if not waiting:
            self._join(actor)

    def reroute(self, actor: Actor) -> None:
        if actor.presence == "in_graph":
            self._leave(actor)
            self._join(actor)

    def destroy(self, actor: Actor) -> None:
        """`destroy.notice`"""
        self._leave(actor)
        actor.presence = "destroyed"
        for connection in self.connections.values():
            link = connection.links[actor]
            if not link.is_live and (link.on_client or actor.in_map):
                connection.notices.append(actor)

    def tear_off(self, actor: Actor) -> None:
        """`node.tear-off`"""
        self._leave(actor)
        actor.presence = "torn_off"
        self._torn_off.add(actor)
        for link in self._links(actor):
            if link.is_live:
                link.end_dormancy()

    def flush(self, actor: Actor) -> None:
        """`dormancy.flush`"""
        if actor.presence == "waiting":
            self._join(actor)
        if actor.wants_dormancy:
            for link in self._links(actor):
                link.end_dormancy()

    def force(self, actor: Actor) -> None:
        self.flush(actor)
        actor.forced = self.frame

    def wake(self, actor: Actor) -> None:
        if actor.wants_dormancy:
            self.flush(actor)
            actor.wants_dormancy = False
            self._change_part(actor)

    def sleep(self, actor: Actor) -> None:
        if not actor.wants_dormancy:
            actor.wants_dormancy = True
            self._change_part(actor)

    def run_frame(self) -> dict[int, Events]:
        """Gives what happened to each connection that had a turn (`graph.frame`)."""
        for nodes in (self._global_nodes, *self._own_nodes.values()):
            for node in nodes.values():
                node.prepare()
        events = {
            number: self._run_turn(connection)
            for number, connection in sorted(self.connections.items())
            if connection.viewers
        }
        self.frame += 1
        return events

    def _run_turn(self, connection: Connection) -> Events:
        turn = Turn(self.settings, self.frame, connection)
        for node in (*self._nodes_of(connection.id).values(), self._torn_off):
            node.gather(turn)
        send_within_budget(turn, prioritise(turn))
        run_fast_path(turn)
        close_channels(turn)
        send_notices(turn)
        return turn.events

    def _nodes_of(self, owner: int | None) -> Mapping[str, Node]:
        """The global nodes, and then a connection's own (`graph.order`)."""
        if owner is None:
            return self._global_nodes
        return {**self._global_nodes, **self._own_nodes[owner]}

    def _links(self, actor: Actor) -> Iterator[Link]:
        return (connection.links[actor] for connection in self.connections.values())

    def _join(self, actor: Actor) -> None:
        """`layer.route`"""
        actor.presence = "in_graph"
        nodes = self._nodes_of(actor.owner)
        self._held_in[actor] = [nodes[name] for name in nodes if name in actor.actor_class.route]
        for node in self._held_in[actor]:
            node.add(actor)

    def _leave(self, actor: Actor) -> None:
        for node in self._held_in.pop(actor, []):
            node.remove(actor)
        actor.pinned = None

    def _change_part(self, actor: Actor) -> None:
        if actor.actor_class.placement != "dynamic":
            for node in self._held_in[actor]:
                node.change_part(actor)
