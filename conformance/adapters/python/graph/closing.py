"""The end of a turn: channels close, and clients are told what was destroyed (chapter 3)."""

from __future__ import annotations

from .turn import Turn
from .viewers import flat_squared


def close_channels(turn: Turn) -> None:
    """`channel.timeout`"""
    for actor, link in turn.links.items():
        if link.is_live and actor.presence == "destroyed":
            turn.close(actor, "destroyed")
        elif link.channel == "settling" and link.until <= turn.frame:
            turn.close(actor, "dormant")
            link.trickling = False
            if not link.is_dormant:
                link.dormant_since = turn.frame
        elif link.channel == "open" and 0 < link.close_frame <= turn.frame and not actor.in_map:
            turn.close(actor, "timeout")
        if link.channel == "closing" and link.until <= turn.frame:
            link.channel = "none"


def send_notices(turn: Turn) -> None:
    """`destroy.range`"""
    connection = turn.connection
    cameras = [viewer.location for viewer in connection.viewers]
    distance = turn.settings.notice_distance
    half = distance / 2

    moves = map(flat_squared, connection.looked_from, cameras)
    if len(cameras) != len(connection.looked_from) or any(move > half * half for move in moves):
        connection.looked_from = cameras
        connection.notices += connection.parked
        connection.parked = []

    for actor in connection.notices:
        if any(flat_squared(camera, actor.location) <= distance * distance for camera in cameras):
            turn.events.notices.append(actor)
        else:
            connection.parked.append(actor)
    connection.notices = []
