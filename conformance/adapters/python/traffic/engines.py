"""What differs between the releases, besides what the network version decides."""

from __future__ import annotations

from typing import NamedTuple

VERSION_CHECKSUM = 0x1234ABCD  # Of the game's name and version, so any number will do.


class Engine(NamedTuple):
    net_version: int
    has_session_ids: bool  # `packet.prefix`
    movement_handle: int  # `actor.handles`


# Nobody knows when movement moved from handle 6 to 12, so the releases in doubt have one each.
ENGINES = {
    "4.27": Engine(17, has_session_ids=False, movement_handle=6),
    "5.0": Engine(23, has_session_ids=False, movement_handle=6),
    "5.4": Engine(34, has_session_ids=True, movement_handle=12),
    "5.7": Engine(43, has_session_ids=True, movement_handle=12),
}
