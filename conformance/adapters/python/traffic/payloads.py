"""What goes inside bunches: control messages, exports, an actor's opening and its properties."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wire import actors, names
from wire.bits import Writer
from wire.integers import write_packed_int

from .engines import VERSION_CHECKSUM

HELLO, NETSPEED, JOIN = 0, 4, 9  # `control.message`
REMOTE_ROLE_HANDLE, ROLE_HANDLE = 5, 14  # `actor.handles`
SYNC_HANDLE = 16  # `actor.sync`
SIMULATED_PROXY, AUTHORITY = 1, 3


class Asset(NamedTuple):
    """An object that was loaded from disk, and so has an odd id (`name.guid`)."""

    guid: int
    path: str
    outer: Asset | None = None


class Actor(NamedTuple):
    """An actor that was spawned, and so has an even id."""

    guid: int
    channel: int
    archetype: Asset
    level: Asset


def hello(net_version: int) -> Writer:
    payload = Writer(net_version)
    payload.unsigned(HELLO, 8)
    features = 0 if actors.hello_has_features(net_version) else None
    actors.write_hello(payload, actors.Hello(1, VERSION_CHECKSUM, names.String.of(""), features))
    return payload


def netspeed_and_join(net_version: int) -> Writer:
    payload = Writer(net_version)
    payload.unsigned(NETSPEED, 8)
    payload.unsigned(100_000, 32)
    payload.unsigned(JOIN, 8)
    return payload


def exports(net_version: int, assets: Sequence[Asset]) -> Writer:
    """The paths behind some ids (`actor.exports`)."""
    payload = Writer(net_version)
    actors.write_exports_header(payload, len(assets))
    for asset in assets:
        _write_export(payload, asset)
    return payload


def _write_export(payload: Writer, asset: Asset | None) -> None:
    """The outer lies between an object's head and its path (`name.reference`)."""
    if asset is None:
        names.write_object_head(payload, names.ObjectHead(0), exporting=True)
        return
    # A reader must cope with both forms, so only packages go without a checksum.
    has_checksum = asset.outer is not None
    checksum = zlib.crc32(asset.path.encode()) if has_checksum else None
    head = names.ObjectHead(asset.guid, has_path=True, has_checksum=has_checksum)
    path = names.ObjectPath(names.String.of(asset.path), checksum)
    names.write_object_head(payload, head, exporting=True)
    _write_export(payload, asset.outer)
    names.write_object_path(payload, path, has_checksum)


def opening(
    net_version: int, actor: Actor, spawn: actors.Spawn, properties: Mapping[int, Writer]
) -> Writer:
    """The payload of a bunch with `has_mapped` and `open` (`actor.mapped`, `actor.open`)."""
    payload = Writer(net_version)
    actors.write_mapped_ids(payload, [actor.archetype.guid])
    for guid in (actor.guid, actor.archetype.guid, actor.level.guid):
        names.write_object_head(payload, names.ObjectHead(guid), exporting=False)
    actors.write_spawn(payload, spawn)
    roles = {
        REMOTE_ROLE_HANDLE: _role(net_version, SIMULATED_PROXY),
        ROLE_HANDLE: _role(net_version, AUTHORITY),
    }
    payload.extend(block(net_version, {**roles, **properties}))
    return payload


def _role(net_version: int, role: int) -> Writer:
    value = Writer(net_version)
    value.unsigned(role, 3 if net_version >= 17 else 2)  # `actor.handles`
    return value


def block(net_version: int, properties: Mapping[int, Writer]) -> Writer:
    """The actor's own properties, by rising handle (`actor.block`, `actor.properties`)."""
    body = Writer(net_version)
    body.flag(False)
    for handle in sorted(properties):
        write_packed_int(body, handle)
        body.extend(properties[handle])
    write_packed_int(body, 0)

    payload = Writer(net_version)
    actors.write_block_header(payload, actors.BlockHeader(has_properties=True, is_actor=True))
    write_packed_int(payload, body.length)
    payload.extend(body)
    return payload
