"""Builds a graph and its classes from the `setup` of a request (spec/graph/06-setup.md)."""

from __future__ import annotations

from dataclasses import replace
from typing import Callable

from graph import nodes
from graph.graph import Graph
from graph.grid import Cell, Grid
from graph.nodes import Node
from graph.settings import ActorClass, Changes, Settings
from graph.zones import SpatialFrequency, Zone
from wire_json import Json


def only(fields: Json, *keys: str) -> Json:
    """Those of the keys that are given, so that the others take their defaults."""
    return {key: fields[key] for key in keys if fields.get(key) is not None}


def changes(fields: Json, settings: Settings) -> Changes:
    """The actor settings in `fields`, with a frequency turned into a period."""
    given = fields.get("settings", {})
    named = only(given, *given)
    if "frequency" in named:
        named.setdefault("period", settings.period_of(named.pop("frequency")))
    return dict(named)


def buckets(fields: Json) -> Node:
    thresholds = [nodes.Threshold(**each) for each in fields.get("thresholds", [])]
    settings = only(fields, "buckets", "fast_path", "fast_modulo")
    return nodes.Buckets(thresholds=thresholds, **settings)


def dormancy(fields: Json) -> Node:
    return nodes.Dormancy(**only(fields, "trickle", "trickle_after"))


def spatial_frequency(fields: Json) -> Node:
    settings = only(fields, "budget", "max_nearest")
    for key, zones in only(fields, "zones", "fast_zones").items():
        settings[key] = [Zone(**zone) for zone in zones]
    return SpatialFrequency(**settings)


def cell(fields: Json) -> Cell:
    zoned = fields.get("spatial_frequency")
    moving = buckets(fields.get("moving", {})) if zoned is None else spatial_frequency(zoned)
    return Cell(moving, dormancy(fields.get("dormancy", {})))


def grid(fields: Json) -> Node:
    return Grid(lambda: cell(fields), **only(fields, "cell_size", "bias", "far_corner", "max_z"))


KINDS: dict[str, Callable[[Json], Node]] = {
    "list": lambda _: Node(),
    "viewer": lambda _: nodes.ViewerNode(),
    "always_relevant": lambda fields: nodes.AlwaysRelevant(**only(fields, "classes")),
    "team": lambda fields: nodes.Team(**only(fields, "culled")),
    "frustum": lambda fields: nodes.Frustum(**only(fields, "min_dot", "near")),
    "limiter": lambda fields: nodes.Limiter(**only(fields, "per_frame")),
    "buckets": buckets,
    "dormancy": dormancy,
    "spatial_frequency": spatial_frequency,
    "cell": cell,
    "grid": grid,
}


def is_per_connection(node: Json) -> bool:
    return bool(node["kind"] == "viewer" or node.get("per_connection"))


def build_graph(setup: Json) -> Graph:
    def build_nodes(per_connection: bool) -> dict[str, Node]:
        return {
            node["name"]: KINDS[node["kind"]](node)
            for node in setup.get("nodes", [])
            if is_per_connection(node) == per_connection
        }

    settings = Settings(**only(setup.get("settings", {}), *Settings._fields))
    return Graph(settings, build_nodes(False), lambda: build_nodes(True))


def build_classes(setup: Json, settings: Settings) -> dict[str, ActorClass]:
    classes: dict[str, ActorClass] = {}
    for fields in setup.get("classes", []):
        name = fields["name"]
        parent = fields.get("parent")
        inherited = ActorClass(name) if parent is None else classes[parent].subclass(name)
        classes[name] = replace(inherited, **only(fields, "route", "placement", "rebuilds_grid"))
        classes[name].change(changes(fields, settings))
    return classes
