"""Runs the frames of a `graph` request on the library in `graph/`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Callable

from graph.graph import Graph
from graph.priority import LOWEST_FLOAT
from graph.settings import ActorClass, Client
from graph.state import Actor, Connection
from graph.turn import Events
from graph.viewers import Viewer
from graph_setup import KINDS, build_classes, build_graph, changes, only
from wire_json import Json

PLAIN_OPERATIONS: dict[str, Callable[[Graph, Actor], None]] = {
    "destroy": Graph.destroy,
    "tear_off": Graph.tear_off,
    "sleep": Graph.sleep,
    "wake": Graph.wake,
    "flush": Graph.flush,
    "force": Graph.force,
    "reroute": Graph.reroute,
}


def spawn(graph: Graph, actor_class: ActorClass, step: Json) -> None:
    actor_class.copy = actor_class.settings()  # `layer.class`
    dormancy = step.get("dormancy", "awake")
    actor = Actor(
        step["actor"],
        actor_class,
        actor_class.copy._replace(**changes(step, graph.settings)),
        wants_dormancy=dormancy != "awake",
        **only(step, "location", "in_map", "level", "owner", "team"),
    )
    graph.spawn(actor, waiting=actor.in_map and dormancy == "initial")  # `dormancy.initial`


def apply_to_actor(graph: Graph, actor: Actor, step: Json) -> None:
    operation = step["op"]
    if operation == "move":
        actor.location = step["location"]
    elif operation == "set_owner":
        actor.owner = step.get("owner")
    elif operation == "set_team":
        actor.team = step.get("team")
    elif operation == "set_actor":
        actor.settings = actor.settings._replace(**changes(step, graph.settings))
    elif operation == "set_link":
        link = graph.connections[step["connection"]].links[actor]
        changed = changes(step, graph.settings)
        link.cull_distance = changed.get("cull_distance", link.cull_distance)
        link.period = changed.get("period", link.period)
        link.fast_period = changed.get("fast_period", link.fast_period)
    elif operation == "add_dependent":
        dependent = graph.actors[step["dependent"]]
        if dependent not in actor.dependents:
            actor.dependents.append(dependent)
    elif operation == "remove_dependent":
        actor.dependents = [each for each in actor.dependents if each.id != step["dependent"]]
    else:
        PLAIN_OPERATIONS[operation](graph, actor)


def apply(graph: Graph, classes: dict[str, ActorClass], step: Json) -> None:
    operation = step["op"]
    if operation == "connect":
        graph.connect(Connection(step["connection"], Client(**only(step, *Client._fields))))
    elif operation == "set_client":
        graph.connections[step["connection"]].client = Client(**only(step, *Client._fields))
    elif operation == "disconnect":
        del graph.connections[step["connection"]]
    elif operation == "view":
        viewers = [Viewer(**only(viewer, *Viewer._fields)) for viewer in step["viewers"]]
        graph.connections[step["connection"]].viewers = viewers
    elif operation == "set_class":
        classes[step["class"]].change(changes(step, graph.settings))
    elif operation == "spawn":
        spawn(graph, classes[step["class"]], step)
    else:
        apply_to_actor(graph, graph.actors[step["actor"]], step)


def ids(actors: Iterable[Actor]) -> list[tuple[int]]:
    return sorted((actor.id,) for actor in actors)


# Each report's rows for one connection, less their first column.
ROWS: dict[str, Callable[[Events], Sequence[Json]]] = {
    "order": lambda events: [(send.actor.id,) for send in events.sent],
    "sent": lambda events: ids(send.actor for send in events.sent),
    "bits": lambda events: sorted((send.actor.id, send.bits) for send in events.sent),
    "scores": lambda events: sorted(
        (send.actor.id, send.score)
        for send in events.sent
        if send.score not in (None, LOWEST_FLOAT)
    ),
    "opened": lambda events: ids(events.opened),
    "fast": lambda events: ids(events.fast),
    "starved": lambda events: ids(events.starved),
    "refused": lambda events: ids(events.refused),
    "notices": lambda events: ids(events.notices),
    "closed": lambda events: sorted((actor.id, reason) for actor, reason in events.closed),
}


def report(name: str, turns: dict[int, Events]) -> Json:
    if name == "pre_replicated":
        return sorted({actor.id for events in turns.values() for actor in events.pre_replicated()})
    return [(connection, *row) for connection in turns for row in ROWS[name](turns[connection])]


def run_graph(request: Json) -> Json:
    setup = request["setup"]
    if any(node["kind"] not in KINDS for node in setup.get("nodes", [])):
        return {"unsupported": "no such kind of node"}
    graph = build_graph(setup)
    classes = build_classes(setup, graph.settings)
    frames = []
    for steps in request["frames"]:
        for step in steps:
            apply(graph, classes, step)
        frames.append(graph.run_frame())
    return {name: [report(name, turns) for turns in frames] for name in request["report"]}
