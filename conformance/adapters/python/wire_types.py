"""Each type of the specification by name, with its values in the wire form of JSON."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from wire import angles, integers, movement, quantize, sync, uids, vectors
from wire.bits import Reader, Writer
from wire.quantize import Loss
from wire.vectors import FLOAT_WIDTH, Vector

Json = Any


class WireType(NamedTuple):
    """A type whose arguments have been given."""

    read: Callable[[Reader], Json]
    write: Callable[[Writer, Json], None]
    quantize: Callable[[Json, int], tuple[Json, Loss]] | None = None
    dequantize: Callable[[Json], Json] | None = None


def parse_integer(value: int | str) -> int:
    """A number, a string of digits, or a float's bits as `0x...`."""
    return value if isinstance(value, int) else int(value, 0)


def parse_float(bits: str) -> float:
    return quantize.float_from_bits(int(bits, 16), precision_of(bits))


def precision_of(bits: str) -> int:
    return 4 * len(bits.removeprefix("0x"))


def parse_vector(value: Json) -> Vector:
    [(form, xyz)] = value.items()
    return Vector(form, tuple(map(parse_integer, xyz)))


def show_vector(vector: Vector) -> Json:
    if vector.form in FLOAT_WIDTH:
        digits = FLOAT_WIDTH[vector.form] // 4
        return {vector.form: [f"0x{bits:0{digits}x}" for bits in vector.xyz]}
    return {vector.form: [str(component) for component in vector.xyz]}


def parse_player(value: Json) -> sync.Player:
    return sync.Player(parse_vector(value["location"]), value["yaw"], int(value["uid"]))


def show_player(player: sync.Player) -> Json:
    return {"uid": str(player.uid), "location": show_vector(player.location), "yaw": player.yaw}


def bounded_int(limit: int) -> WireType:
    return WireType(
        lambda reader: integers.read_bounded_int(reader, limit),
        lambda writer, value: integers.write_bounded_int(writer, int(value), limit),
    )


def uid(read: Callable[[Reader], int], write: Callable[[Writer, int], None]) -> WireType:
    """A string, since a double would lose the low bits (`uid.exact`)."""
    return WireType(lambda reader: str(read(reader)), lambda writer, text: write(writer, int(text)))


def ue4_vector(scale: int, max_bits: int) -> WireType:
    def from_floats(real: Json, _net_version: int) -> tuple[Json, Loss]:
        vector, loss = quantize.quantize_ue4(list(map(parse_float, real)), scale, max_bits)
        return vector.xyz, loss

    return WireType(
        lambda reader: vectors.read_ue4_vector(reader, max_bits),
        lambda writer, xyz: vectors.write_ue4_vector(writer, tuple(map(int, xyz)), max_bits),
        from_floats,
        lambda xyz: quantize.to_centimetres(Vector("scaled", tuple(map(int, xyz))), scale),
    )


def ue5_vector(scale: int) -> WireType:
    def from_floats(real: Json, _net_version: int) -> tuple[Json, Loss]:
        xyz = list(map(parse_float, real))
        vector, loss = quantize.quantize_ue5(xyz, scale, precision_of(real[0]))
        return show_vector(vector), loss

    return WireType(
        lambda reader: show_vector(vectors.read_ue5_vector(reader)),
        lambda writer, value: vectors.write_ue5_vector(writer, parse_vector(value)),
        from_floats,
        lambda value: quantize.to_centimetres(parse_vector(value), scale),
    )


def packed_vector(scale: int, max_bits: int) -> WireType:
    def from_floats(real: Json, net_version: int) -> tuple[Json, Loss]:
        xyz = list(map(parse_float, real))
        if vectors.is_ue5(net_version):
            vector, loss = quantize.quantize_ue5(xyz, scale, precision_of(real[0]))
        else:
            vector, loss = quantize.quantize_ue4(xyz, scale, max_bits)
        return show_vector(vector), loss

    return WireType(
        lambda reader: show_vector(vectors.read_packed_vector(reader, max_bits)),
        lambda writer, value: vectors.write_packed_vector(writer, parse_vector(value), max_bits),
        from_floats,
        lambda value: quantize.to_centimetres(parse_vector(value), scale),
    )


def angle(bits: int) -> WireType:
    return WireType(
        lambda reader: reader.unsigned(bits),
        lambda writer, step: writer.unsigned(step, bits),
        lambda real, _net_version: quantize.quantize_angle(parse_float(real), bits),
        lambda step: quantize.to_degrees(step, bits),
    )


def axis(bits: int) -> WireType:
    return angle(bits)._replace(
        read=lambda reader: angles.read_axis(reader, bits),
        write=lambda writer, step: angles.write_axis(writer, step, bits),
    )


def rotator(bits: int) -> WireType:
    def from_floats(real: Json, _net_version: int) -> tuple[Json, Loss]:
        steps, losses = zip(*(quantize.quantize_angle(parse_float(each), bits) for each in real))
        return steps, "non_finite" if any(losses) else None

    return WireType(
        lambda reader: angles.read_rotator(reader, bits),
        lambda writer, steps: angles.write_rotator(writer, steps, bits),
        from_floats,
        lambda steps: [quantize.to_degrees(step, bits) for step in steps],
    )


def replicated_movement(*arguments: int) -> WireType:
    settings = movement.Settings(*arguments)

    def read(reader: Reader) -> Json:
        parts = movement.read_movement(reader, settings)._asdict()
        return {
            name: show_vector(part) if isinstance(part, Vector) else part
            for name, part in parts.items()
            if part is not None
        }

    def write(writer: Writer, value: Json) -> None:
        parts: Json = {
            name: parse_vector(part) if isinstance(part, dict) else part
            for name, part in value.items()
        }
        movement.write_movement(writer, movement.Movement(**parts), settings)

    return WireType(read, write)


TYPES: dict[str, Callable[..., WireType]] = {
    "BoundedInt": bounded_int,
    "PackedInt": lambda: WireType(integers.read_packed_int, integers.write_packed_int),
    "PackedVector": packed_vector,
    "Ue4Vector": ue4_vector,
    "Ue5Vector": ue5_vector,
    "Angle": angle,
    "Axis": axis,
    "Yaw": lambda: axis(angles.YAW_BITS),
    "Rotator": rotator,
    "Uid": lambda: uid(uids.read_uid, uids.write_uid),
    "SteppedUid": lambda: uid(uids.read_stepped_uid, uids.write_stepped_uid),
    "Player": lambda: WireType(
        lambda reader: show_player(sync.read_player(reader)),
        lambda writer, value: sync.write_player(writer, parse_player(value)),
    ),
    "Players": lambda: WireType(
        lambda reader: list(map(show_player, sync.read_players(reader))),
        lambda writer, value: sync.write_players(writer, list(map(parse_player, value))),
    ),
    "Sync": lambda: WireType(
        lambda reader: {"players": list(map(show_player, sync.read_sync(reader)))},
        lambda writer, value: sync.write_sync(writer, list(map(parse_player, value["players"]))),
    ),
    "Movement": replicated_movement,
    "MovementVector": lambda scale: packed_vector(scale, movement.max_bits_for(scale)),
}
