"""Each type of the specification by name: its reader, its writer, its JSON and its quantiser."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

import wire_json as shapes
from wire import (
    actors,
    angles,
    blocks,
    bunches,
    compact,
    integers,
    movement,
    names,
    packets,
    references,
    sync,
    uids,
    vectors,
)
from wire.bits import Reader, Writer
from wire.quantize import (
    Loss,
    quantize_angle,
    quantize_fixed,
    quantize_ue4,
    quantize_ue5,
    to_centimetres,
    to_degrees,
)
from wire.vectors import NORMAL_SCALE, Vector
from wire_json import Json, Shape, parse_float


class WireType(NamedTuple):
    """A type whose arguments have been given."""

    read: Callable[[Reader], Any]
    write: Callable[[Writer, Any], None]
    shape: Shape
    quantize: Callable[[Json, int], tuple[Any, Loss]] | None = None
    dequantize: Callable[[Any], Json] | None = None


def layout(
    read: Callable[..., Any], write: Callable[..., None], shape: Shape = shapes.PLAIN
) -> Callable[..., WireType]:
    """A type whose arguments go straight to its reader and its writer."""
    return lambda *arguments: WireType(
        lambda reader: read(reader, *arguments),
        lambda writer, value: write(writer, value, *arguments),
        shape,
    )


def ue4_vector(scale: int, max_bits: int) -> WireType:
    def quantize(real: Json, _net_version: int) -> tuple[tuple[int, ...], Loss]:
        vector, loss = quantize_ue4(list(map(parse_float, real)), scale, max_bits)
        return vector.xyz, loss

    bare = layout(vectors.read_ue4_vector, vectors.write_ue4_vector, shapes.UE4_VECTOR)(max_bits)
    return bare._replace(
        quantize=quantize, dequantize=lambda xyz: to_centimetres(Vector("scaled", xyz), scale)
    )


def ue5_vector(scale: int) -> WireType:
    def quantize(real: Json, _net_version: int) -> tuple[Vector, Loss]:
        return quantize_ue5(list(map(parse_float, real)), scale, shapes.precision_of(real[0]))

    bare = layout(vectors.read_ue5_vector, vectors.write_ue5_vector, shapes.VECTOR)()
    return bare._replace(quantize=quantize, dequantize=lambda each: to_centimetres(each, scale))


def packed_vector(scale: int, max_bits: int) -> WireType:
    def quantize(real: Json, net_version: int) -> tuple[Vector, Loss]:
        xyz = list(map(parse_float, real))
        if vectors.is_ue5(net_version):
            return quantize_ue5(xyz, scale, shapes.precision_of(real[0]))
        return quantize_ue4(xyz, scale, max_bits)

    bare = layout(vectors.read_packed_vector, vectors.write_packed_vector, shapes.VECTOR)(max_bits)
    return bare._replace(quantize=quantize, dequantize=lambda each: to_centimetres(each, scale))


def normal() -> WireType:
    def quantize(real: Json, _net_version: int) -> tuple[tuple[int, ...], Loss]:
        each = [quantize_fixed(parse_float(part), NORMAL_SCALE, -32768, 32767) for part in real]
        return tuple(value for value, _ in each), next((loss for _, loss in each if loss), None)

    return layout(vectors.read_normal, vectors.write_normal)()._replace(
        quantize=quantize, dequantize=lambda xyz: [part / NORMAL_SCALE for part in xyz]
    )


def angle(bare: WireType, bits: int) -> WireType:
    return bare._replace(
        quantize=lambda real, _net_version: quantize_angle(parse_float(real), bits),
        dequantize=lambda step: to_degrees(step, bits),
    )


def axis(bits: int) -> WireType:
    return angle(layout(angles.read_axis, angles.write_axis)(bits), bits)


def rotator(bits: int) -> WireType:
    def quantize(real: Json, _net_version: int) -> tuple[tuple[int, ...], Loss]:
        steps, losses = zip(*(quantize_angle(parse_float(each), bits) for each in real))
        return steps, "non_finite" if any(losses) else None

    return layout(angles.read_rotator, angles.write_rotator)(bits)._replace(
        quantize=quantize, dequantize=lambda steps: [to_degrees(step, bits) for step in steps]
    )


def replicated_movement(*settings: int) -> WireType:
    with_settings = layout(movement.read_movement, movement.write_movement, shapes.MOVEMENT)
    return with_settings(movement.Settings(*settings))


TYPES: dict[str, Callable[..., WireType]] = {
    "BoundedInt": layout(integers.read_bounded_int, integers.write_bounded_int),
    "PackedInt": layout(integers.read_packed_int, integers.write_packed_int),
    "PackedVector": packed_vector,
    "Ue4Vector": ue4_vector,
    "Ue5Vector": ue5_vector,
    "Angle": lambda bits: angle(layout(Reader.unsigned, Writer.unsigned)(bits), bits),
    "Axis": axis,
    "Yaw": lambda: axis(angles.YAW_BITS),
    "Rotator": rotator,
    "Uid": layout(uids.read_uid, uids.write_uid, shapes.DIGITS),
    "SteppedUid": layout(uids.read_stepped_uid, uids.write_stepped_uid, shapes.DIGITS),
    "Player": layout(sync.read_player, sync.write_player, shapes.PLAYER),
    "Players": layout(sync.read_players, sync.write_players, shapes.PLAYERS),
    "Sync": layout(sync.read_sync, sync.write_sync, shapes.SYNC),
    "Movement": replicated_movement,
    "MovementVector": lambda scale: packed_vector(scale, movement.max_bits_for(scale)),
    "NetQuantize": lambda: packed_vector(1, 20),
    "NetQuantize10": lambda: packed_vector(10, 24),
    "NetQuantize100": lambda: packed_vector(100, 30),
    "NetQuantizeNormal": normal,
    "CompactSync": layout(compact.read_message, compact.write_message, shapes.COMPACT_SYNC),
    "CompactEntry": layout(compact.read_entry, compact.write_entry, shapes.COMPACT_ENTRY),
    "CompactLow": layout(compact.read_low, compact.write_low, shapes.COMPACT_LOW),
    "CompactFull": layout(compact.read_full, compact.write_full, shapes.COMPACT_FULL),
    # The framing chapters.
    "FString": layout(names.read_string, names.write_string, shapes.STRING),
    "FName": layout(names.read_name, names.write_name, shapes.NAME),
    "SpelledName": layout(names.read_spelled_name, names.write_spelled_name, shapes.SPELLED),
    "NetGuid": layout(names.read_guid, names.write_guid, shapes.DIGITS),
    "ObjectHead": layout(names.read_object_head, names.write_object_head, shapes.OBJECT_HEAD),
    "ObjectPath": layout(names.read_object_path, names.write_object_path, shapes.OBJECT_PATH),
    "Prefix": layout(packets.read_prefix, packets.write_prefix, shapes.PREFIX),
    "HandshakeStart": layout(
        packets.read_handshake_start, packets.write_handshake_start, shapes.HANDSHAKE_START
    ),
    "PacketHeader": layout(
        packets.read_packet_header, packets.write_packet_header, shapes.PACKET_HEADER
    ),
    "BunchHeader": layout(
        bunches.read_bunch_header, bunches.write_bunch_header, shapes.BUNCH_HEADER
    ),
    "Hello": layout(actors.read_hello, actors.write_hello, shapes.HELLO),
    "ExportsHeader": layout(actors.read_exports_header, actors.write_exports_header),
    "MappedIds": layout(
        actors.read_mapped_ids, actors.write_mapped_ids, shapes.list_of(shapes.DIGITS)
    ),
    "SpawnVector": layout(actors.read_spawn_vector, actors.write_spawn_vector, shapes.SPAWN_VECTOR),
    "Spawn": layout(actors.read_spawn, actors.write_spawn, shapes.SPAWN),
    "BlockHeader": layout(actors.read_block_header, actors.write_block_header, shapes.BLOCK_HEADER),
    "Reference": layout(references.read_reference, references.write_reference, shapes.REFERENCE),
    "Object": layout(references.read_reference, references.write_reference, shapes.REFERENCE),
    "Exports": layout(
        references.read_exports, references.write_exports, shapes.list_of(shapes.REFERENCE)
    ),
    "Opening": layout(blocks.read_opening, blocks.write_opening, shapes.OPENING),
    "Block": layout(blocks.read_block, blocks.write_block, shapes.BLOCK),
    "Field": layout(blocks.read_field, blocks.write_field, shapes.FIELD),
    "PropertiesHeader": layout(
        blocks.read_properties_header, blocks.write_properties_header, shapes.PROPERTIES_HEADER
    ),
    "PropertyHandle": layout(integers.read_packed_int, integers.write_packed_int),
    "NextProperty": layout(
        blocks.read_next_property, blocks.write_next_property, shapes.NEXT_PROPERTY
    ),
}
