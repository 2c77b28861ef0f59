"""References to objects, and lists of exports."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .actors import read_exports_header, write_exports_header
from .bits import Fault, Reader, Writer
from .names import (
    ObjectHead,
    ObjectPath,
    String,
    read_object_head,
    read_object_path,
    write_object_head,
    write_object_path,
)

MAX_OUTERS = 16


class Reference(NamedTuple):
    """An object's id and, if its path is sent, its outer and that path (`name.reference`)."""

    id: int
    no_load: bool = False
    has_checksum: bool = False
    outer: Reference | None = None
    path: String | None = None
    checksum: int | None = None


def read_reference(reader: Reader, exporting: bool = False, depth: int = 0) -> Reference:
    if depth > MAX_OUTERS:
        raise Fault("forbidden", reader.position, "name.reference")
    head = read_object_head(reader, exporting)
    bare = Reference(head.id, head.no_load, head.has_checksum)
    if not head.has_path:
        return bare
    outer = read_reference(reader, exporting, depth + 1)
    path, checksum = read_object_path(reader, head.has_checksum)
    return bare._replace(outer=outer, path=path, checksum=checksum)


def write_reference(
    writer: Writer, reference: Reference, exporting: bool = False, depth: int = 0
) -> None:
    guid, no_load, has_checksum, outer, path, checksum = reference
    writer.require(depth <= MAX_OUTERS, "name.reference")
    write_object_head(writer, ObjectHead(guid, path is not None, no_load, has_checksum), exporting)
    if outer is None or path is None:
        writer.require((outer, path, checksum) == (None, None, None), "name.reference")
        return
    write_reference(writer, outer, exporting, depth + 1)
    write_object_path(writer, ObjectPath(path, checksum), has_checksum)


def read_exports(reader: Reader) -> list[Reference]:
    """The objects whose paths a bunch sends (`actor.exports`)."""
    count = read_exports_header(reader)
    reader.require_room(count, 8, "actor.exports")
    return [read_reference(reader, exporting=True) for _ in range(count)]


def write_exports(writer: Writer, exports: Sequence[Reference]) -> None:
    write_exports_header(writer, len(exports))
    for reference in exports:
        write_reference(writer, reference, exporting=True)
