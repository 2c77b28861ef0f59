"""An actor's bunch: the opening, content blocks, their properties and fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .actors import Spawn, read_spawn, write_spawn
from .bits import Fault, Reader, Writer
from .integers import read_bounded_int, read_packed_int, write_bounded_int, write_packed_int
from .references import Reference, read_reference, write_reference

OUTER_FLAG_VERSION = 18
DESTROYED_FLAG_VERSION = 30


class Opening(NamedTuple):
    """The start of a bunch that opens an actor's channel (`actor.open`)."""

    actor: Reference
    archetype: Reference | None = None
    level: Reference | None = None
    spawn: Spawn | None = None


class Block(NamedTuple):
    """What a bunch says about one object (`actor.block`). With no subobject, that is the actor."""

    has_properties: bool
    subobject: Reference | None = None
    destroyed: int | None = None
    class_: Reference | None = None
    outer: Reference | None = None
    body: Sequence[bool] | None = None


class Field(NamedTuple):
    """A call or a custom delta (`actor.field`)."""

    index_: int
    payload: Sequence[bool]


class PropertiesHeader(NamedTuple):
    """What comes before the properties in a body (`actor.properties`)."""

    has_checksums: bool


class NextProperty(NamedTuple):
    """A handle and all the bits after it, or the 0 that ends a list (`class.properties`)."""

    handle: int
    rest: Sequence[bool] | None = None


def read_opening(reader: Reader) -> Opening:
    actor = read_reference(reader)
    if actor.id % 2 == 1:
        return Opening(actor)
    return Opening(actor, read_reference(reader), read_reference(reader), read_spawn(reader))


def write_opening(writer: Writer, opening: Opening) -> None:
    actor, archetype, level, spawn = opening
    write_reference(writer, actor)
    is_spawned = actor.id % 2 == 0
    writer.require(all((part is not None) == is_spawned for part in opening[1:]), "actor.open")
    if archetype is not None and level is not None and spawn is not None:
        write_reference(writer, archetype)
        write_reference(writer, level)
        write_spawn(writer, spawn)


def _read_region(reader: Reader) -> list[bool]:
    length = read_packed_int(reader)
    reader.require_room(length, 1, "bits.region")
    return [reader.flag() for _ in range(length)]


def _write_region(writer: Writer, bits: Sequence[bool]) -> None:
    write_packed_int(writer, len(bits))
    for bit in bits:
        writer.flag(bit)


def read_block(reader: Reader, from_server: bool) -> Block:
    block = Block(has_properties=reader.flag())
    if reader.flag():
        return block._replace(body=_read_region(reader))
    start = reader.position
    subobject = read_reference(reader)
    if subobject.id == 0:
        raise Fault("forbidden", start, "actor.block")
    block = block._replace(subobject=subobject)
    if not from_server or reader.flag():
        return block._replace(body=_read_region(reader))
    if reader.net_version >= DESTROYED_FLAG_VERSION and reader.flag():
        return block._replace(destroyed=reader.unsigned(8))
    class_ = read_reference(reader)
    if class_.id == 0:
        return block._replace(class_=class_)
    has_outer = reader.net_version >= OUTER_FLAG_VERSION and not reader.flag()
    outer = read_reference(reader) if has_outer else None
    return block._replace(class_=class_, outer=outer, body=_read_region(reader))


def write_block(writer: Writer, block: Block, from_server: bool) -> None:
    def flag_that_is_usually_set(is_sent: bool, value: bool) -> None:
        writer.require(is_sent or value, "actor.block")
        if is_sent:
            writer.flag(value)

    has_properties, subobject, destroyed, class_, outer, body = block
    writer.flag(has_properties)
    writer.flag(subobject is None)
    if subobject is not None:
        writer.require(subobject.id != 0, "actor.block")
        write_reference(writer, subobject)
    is_stable = destroyed is None and class_ is None
    flag_that_is_usually_set(from_server and subobject is not None, is_stable)
    may_destroy = not is_stable and writer.net_version >= DESTROYED_FLAG_VERSION
    writer.flag_if(may_destroy, destroyed is not None, "actor.block")
    if destroyed is not None:
        writer.require(class_ is None, "actor.block")
        writer.unsigned(destroyed, 8)
    if class_ is not None:
        write_reference(writer, class_)
    has_class = class_ is not None and class_.id != 0
    flag_that_is_usually_set(has_class and writer.net_version >= OUTER_FLAG_VERSION, outer is None)
    if outer is not None:
        write_reference(writer, outer)
    writer.require((body is not None) == (is_stable or has_class), "actor.block")
    if body is not None:
        _write_region(writer, body)


def read_field(reader: Reader, count: int) -> Field:
    return Field(read_bounded_int(reader, count + 1), _read_region(reader))


def write_field(writer: Writer, field: Field, count: int) -> None:
    write_bounded_int(writer, field.index_, count + 1)
    _write_region(writer, field.payload)


def read_properties_header(reader: Reader) -> PropertiesHeader:
    return PropertiesHeader(reader.flag())


def write_properties_header(writer: Writer, header: PropertiesHeader) -> None:
    writer.flag(header.has_checksums)


def read_next_property(reader: Reader) -> NextProperty:
    handle = read_packed_int(reader)
    if handle == 0:
        return NextProperty(handle)
    return NextProperty(handle, [reader.flag() for _ in range(reader.remaining)])


def write_next_property(writer: Writer, step: NextProperty) -> None:
    writer.require((step.rest is None) == (step.handle == 0), "class.properties")
    write_packed_int(writer, step.handle)
    for bit in step.rest or []:
        writer.flag(bit)
