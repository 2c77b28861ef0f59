"""Chapter 4: angles, as steps of 360 / 2^bits degrees. A bare angle is just an unsigned field."""

from __future__ import annotations

from .bits import Reader, Writer

YAW_BITS = 8  # `angle.yaw`


def read_axis(reader: Reader, bits: int) -> int:
    """A flag, and then the step unless it is zero (`angle.axis`)."""
    start = reader.position
    turned = reader.flag()
    step = reader.unsigned(bits) if turned else 0
    reader.expect(turned == (step != 0), start, "angle.flag")
    return step


def write_axis(writer: Writer, step: int, bits: int) -> None:
    writer.flag(step != 0)
    if step != 0:
        writer.unsigned(step, bits)


def read_rotator(reader: Reader, bits: int) -> tuple[int, ...]:
    """Pitch, yaw and roll (`angle.rotator`)."""
    return tuple(read_axis(reader, bits) for _ in range(3))


def write_rotator(writer: Writer, steps: tuple[int, ...], bits: int) -> None:
    for step in steps:
        write_axis(writer, step, bits)
