"""Chapter 3: packed vectors. The scale never changes the bits, so only `quantize` takes it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from .bits import Fault, Reader, Writer, signed_width
from .integers import read_bounded_int, write_bounded_int

Form = Literal["scaled", "unscaled", "float32", "float64"]

FLOAT_WIDTH = {"float32": 32, "float64": 64}
NORMAL_SCALE = 32767
_EXPONENT_MASK = {"float32": 0xFF << 23, "float64": 0x7FF << 52}


class Vector(NamedTuple):
    """A vector as sent (`vector.ue5.form`). In the float forms, `xyz` holds IEEE 754 bits."""

    form: Form
    xyz: tuple[int, ...]

    def is_finite(self) -> bool:
        mask = _EXPONENT_MASK.get(self.form)
        return mask is None or all(component & mask != mask for component in self.xyz)


def is_ue5(net_version: int) -> bool:
    """Version 26 went back to the old layout (`vector.dialect`)."""
    return net_version >= 23 and net_version != 26


def read_packed_vector(reader: Reader, max_bits: int) -> Vector:
    if is_ue5(reader.net_version):
        return read_ue5_vector(reader)
    return Vector("scaled", read_ue4_vector(reader, max_bits))


def write_packed_vector(writer: Writer, vector: Vector, max_bits: int) -> None:
    if is_ue5(writer.net_version):
        write_ue5_vector(writer, vector)
    else:
        writer.require(vector.form == "scaled", "vector.dialect")
        write_ue4_vector(writer, vector.xyz, max_bits)


def _ue4_header(xyz: tuple[int, ...], max_bits: int) -> int:
    """Goes by absolute value, so -1024 takes a bit more than it needs (`vector.ue4.width`)."""
    length = max(abs(component) for component in xyz).bit_length()
    return min(max(length, 1), max_bits) - 1


def read_ue4_vector(reader: Reader, max_bits: int) -> tuple[int, ...]:
    """A bounded header, and three biased fields two bits wider than it says (`vector.ue4`)."""
    start = reader.position
    header = read_bounded_int(reader, max_bits)
    xyz = tuple(reader.biased(header + 2) for _ in range(3))
    reader.expect(header == _ue4_header(xyz, max_bits), start, "vector.ue4.width")
    return xyz


def write_ue4_vector(writer: Writer, xyz: tuple[int, ...], max_bits: int) -> None:
    header = _ue4_header(xyz, max_bits)
    write_bounded_int(writer, header, max_bits)
    for component in xyz:
        writer.biased(component, header + 2)


def read_ue5_vector(reader: Reader) -> Vector:
    """A width, a mode, and three signed fields (`vector.ue5`) or floats (`vector.ue5.raw`)."""
    start = reader.position
    width = reader.unsigned(6)
    mode = reader.flag()
    if width > 0:
        xyz = tuple(reader.signed(width) for _ in range(3))
        reader.expect(width == signed_width(*xyz), start, "vector.ue5.width")
        return Vector("scaled" if mode else "unscaled", xyz)

    first = reader.position
    form: Form = "float64" if mode else "float32"
    vector = Vector(form, tuple(reader.unsigned(FLOAT_WIDTH[form]) for _ in range(3)))
    if not vector.is_finite():
        raise Fault("forbidden", first, "vector.ue5.finite")
    return vector


def write_ue5_vector(writer: Writer, vector: Vector) -> None:
    writer.require(vector.is_finite(), "vector.ue5.finite")
    width = 0 if vector.form in FLOAT_WIDTH else signed_width(*vector.xyz)
    writer.require(width < 64, "vector.ue5.width")
    writer.unsigned(width, 6)
    writer.flag(vector.form in ("scaled", "float64"))
    for component in vector.xyz:
        if width > 0:
            writer.signed(component, width)
        else:
            writer.unsigned(component, FLOAT_WIDTH[vector.form])


def read_normal(reader: Reader) -> tuple[int, ...]:
    """The same in both dialects (`vector.normal`)."""
    return tuple(reader.biased(16) for _ in range(3))


def write_normal(writer: Writer, xyz: tuple[int, ...]) -> None:
    for component in xyz:
        writer.biased(component, 16)
