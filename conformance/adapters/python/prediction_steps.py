"""Runs the steps of a `cadence` or a `predict` request on the library in `prediction/`."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import astuple
from typing import Callable

from prediction.cadence import Connection, Replicator
from prediction.client import Client, Now, Predictor
from prediction.pose import Pose, Vector
from prediction.predictors import Blend, Clamped, Hold, Interpolate, Spring
from prediction.published import Published
from wire_json import Json

PREDICTORS: dict[str, Callable[[float, float], Predictor]] = {
    "published": Published,
    "clamped": Clamped,
    "hold": Hold,
    "interpolate": Interpolate,
    "blend": Blend,
    "spring": Spring,
}


def parse(pose: Json) -> Pose:
    return Pose(Vector(*pose["location"]), pose["yaw"])


def pawn_of(holder: Json) -> Pose | None:
    return parse(holder["pawn"]) if holder.get("pawn") else None


def show(pose: Pose) -> Json:
    return {"location": astuple(pose.location), "yaw": pose.yaw}


def cadence(request: Json) -> Json:
    replicator = Replicator(request["interval"], Vector(*request["no_pawn"]))
    connections: dict[int, Connection] = defaultdict(Connection)
    messages = []
    for step in request["steps"]:
        if step["do"] == "collect":
            players = [(int(player["uid"]), pawn_of(player)) for player in step["players"]]
            replicator.collect(step["frame"], players)
        else:
            records = replicator.message(connections[step["connection"]])
            messages.append([{"uid": str(uid), **show(pose)} for uid, pose in records])
    return {"messages": messages}


def predict(request: Json) -> Json:
    if request["predictor"] not in PREDICTORS:
        return {"unsupported": "no such predictor"}
    build = PREDICTORS[request["predictor"]]
    client = Client(Vector(*request["no_pawn"]))
    shown = []
    for step in request["steps"]:
        if step["do"] == "join":
            client.join(int(step["uid"]), build(request["speed_factor"], request["jump_distance"]))
        elif step["do"] == "leave":
            client.leave(int(step["uid"]))
        elif step["do"] == "receive":
            records = [(int(player["uid"]), parse(player)) for player in step["players"]]
            client.receive(records, Now(step["frame"], step["time"]))
        else:
            pose = client.read(int(step["uid"]), pawn_of(step), Now(step["frame"], step["time"]))
            shown.append(pose and show(pose))
    return {"shown": shown}
