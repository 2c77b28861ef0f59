"""Chapter 7: `FRepMovement`."""

from __future__ import annotations

from typing import NamedTuple

from .angles import read_rotator, write_rotator
from .bits import Reader, Writer
from .integers import read_packed_int, write_packed_int
from .vectors import Vector, read_packed_vector, write_packed_vector


class Settings(NamedTuple):
    """What an actor's class chose, and the wire does not say (`movement.settings`)."""

    location_scale: int = 100
    angle_bits: int = 8
    velocity_scale: int = 1


class Movement(NamedTuple):
    """An actor's movement, in the order sent (`movement.layout`)."""

    sleeping: bool
    location: Vector
    rotation: tuple[int, ...]
    velocity: Vector
    angular_velocity: Vector | None = None
    server_frame: int | None = None
    physics_handle: int | None = None
    acceleration: Vector | None = None


def max_bits_for(scale: int) -> int:
    """The ue4 limit that comes with each level of precision (`movement.settings`)."""
    return 24 if scale < 10 else 27 if scale < 100 else 30


def _has_four_flags(net_version: int) -> bool:
    return net_version >= 25 and net_version != 26  # `movement.frames`


def _has_acceleration(net_version: int) -> bool:
    return net_version >= 35  # `movement.acceleration`


def read_movement(reader: Reader, settings: Settings) -> Movement:
    def vector(scale: int) -> Vector:
        return read_packed_vector(reader, max_bits_for(scale))

    sleeping = reader.flag()
    physics = reader.flag()
    framed = _has_four_flags(reader.net_version) and reader.flag()
    handled = _has_four_flags(reader.net_version) and reader.flag()
    movement = Movement(
        sleeping=sleeping,
        location=vector(settings.location_scale),
        rotation=read_rotator(reader, settings.angle_bits),
        velocity=vector(settings.velocity_scale),
        angular_velocity=vector(settings.velocity_scale) if physics else None,
        server_frame=read_packed_int(reader) if framed else None,
        physics_handle=read_packed_int(reader) if handled else None,
    )
    if _has_acceleration(reader.net_version) and reader.flag():
        return movement._replace(acceleration=vector(settings.velocity_scale))
    return movement


def write_movement(writer: Writer, movement: Movement, settings: Settings) -> None:
    def vector(part: Vector | None, scale: int) -> None:
        if part is not None:
            write_packed_vector(writer, part, max_bits_for(scale))

    def announce(part: object, version_has_flag: bool, clause: str) -> None:
        writer.flag_if(version_has_flag, part is not None, clause)

    writer.flag(movement.sleeping)
    writer.flag(movement.angular_velocity is not None)
    announce(movement.server_frame, _has_four_flags(writer.net_version), "movement.frames")
    announce(movement.physics_handle, _has_four_flags(writer.net_version), "movement.frames")
    vector(movement.location, settings.location_scale)
    write_rotator(writer, movement.rotation, settings.angle_bits)
    vector(movement.velocity, settings.velocity_scale)
    vector(movement.angular_velocity, settings.velocity_scale)
    for number in (movement.server_frame, movement.physics_handle):
        if number is not None:
            write_packed_int(writer, number)
    announce(movement.acceleration, _has_acceleration(writer.net_version), "movement.acceleration")
    vector(movement.acceleration, settings.velocity_scale)
