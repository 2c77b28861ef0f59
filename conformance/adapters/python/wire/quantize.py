"""Chapter 8: from a game's floats to the wire's integers, and back.

Each quantiser returns what the engine would send, and what was lost (`quantize.report`).
"""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, Optional

from .vectors import FLOAT_WIDTH, Vector

Loss = Optional[Literal["out_of_range", "non_finite"]]

_ZERO = Vector("scaled", (0, 0, 0))
_STRUCT_FORMAT = {32: "<f", 64: "<d"}


def float_to_bits(number: float, width: int) -> int:
    return int.from_bytes(struct.pack(_STRUCT_FORMAT[width], number), "little")


def float_from_bits(bits: int, width: int) -> float:
    return float(struct.unpack(_STRUCT_FORMAT[width], bits.to_bytes(width // 8, "little"))[0])


def _narrow(number: float, width: int) -> float:
    """The nearest float of that width.

    A double holds the product of two 32-bit floats exactly, so narrowing it afterwards is the
    same as multiplying in 32 bits.
    """
    try:
        return float_from_bits(float_to_bits(number, width), width)
    except OverflowError:
        return math.copysign(math.inf, number)


def _round_ties_up(number: float) -> int:
    """Not `round`, whose ties go to even, nor `number + 0.5`, which can itself round."""
    return math.floor(Fraction(number) + Fraction(1, 2))


def _round_ties_away(number: float) -> int:
    return -_round_ties_up(-number) if number < 0 else _round_ties_up(number)


def quantize_ue4(xyz: Sequence[float], scale: int, max_bits: int) -> tuple[Vector, Loss]:
    """Always in 32-bit floats, whatever the input's precision (`quantize.ue4`)."""
    products = [_narrow(_narrow(component, 32) * scale, 32) for component in xyz]
    if not all(map(math.isfinite, products)):
        return _ZERO, "non_finite"  # `quantize.non-finite`

    rounded = tuple(map(_round_ties_up, products))  # `quantize.ue4.ties`
    lowest = -min(1 << max_bits, 1 << 30)  # `quantize.ue4.saturate`
    highest = min((1 << max_bits) - 1, (1 << 30) - 64)
    limited = tuple(min(max(component, lowest), highest) for component in rounded)
    return Vector("scaled", limited), None if limited == rounded else "out_of_range"


def quantize_ue5(xyz: Sequence[float], scale: int, precision: int = 64) -> tuple[Vector, Loss]:
    """In the precision of the sender's own vector, 32 or 64 bits (`quantize.ue5`)."""
    inputs = [_narrow(component, precision) for component in xyz]
    if not all(map(math.isfinite, inputs)):
        return _ZERO, "non_finite"  # `quantize.non-finite`

    raw_from, unscaled_from = (2**62, 2**52) if precision == 64 else (2**30, 2**23)
    products = [_narrow(component * scale, precision) for component in inputs]
    if any(abs(product) >= raw_from for product in products):  # `quantize.ue5.raw`
        bits = tuple(float_to_bits(component, precision) for component in inputs)
        return Vector("float64" if precision == 64 else "float32", bits), None
    if all(abs(component) >= unscaled_from for component in inputs):  # `quantize.ue5.unscaled`
        return Vector("unscaled", tuple(map(int, inputs))), None
    return Vector("scaled", tuple(map(_round_ties_away, products))), None  # `quantize.ue5.ties`


def quantize_angle(degrees: float, bits: int) -> tuple[int, Loss]:
    """Whole turns wrap (`quantize.angle`), and ties go up (`quantize.angle.ties`)."""
    if not math.isfinite(degrees):
        return 0, "non_finite"  # `quantize.non-finite`
    steps = 1 << bits
    return _round_ties_up(math.fmod(degrees, 360) * steps / 360) % steps, None


def quantize_fixed(number: float, scale: int, lowest: int, highest: int) -> tuple[int, Loss]:
    """Ties go up, and the result is limited to the field's range (`quantize.fixed`)."""
    if not math.isfinite(number):
        return min(max(0, lowest), highest), "non_finite"
    rounded = _round_ties_up(min(max(number * scale, -(2.0**65)), 2.0**65))
    limited = min(max(rounded, lowest), highest)
    return limited, None if limited == rounded else "out_of_range"


def to_centimetres(vector: Vector, scale: int) -> list[float]:
    """Only the form `scaled` is divided (`quantize.decode`, `vector.ue5.unscaled`)."""
    if vector.form in FLOAT_WIDTH:
        return [float_from_bits(bits, FLOAT_WIDTH[vector.form]) for bits in vector.xyz]
    return [component / (scale if vector.form == "scaled" else 1) for component in vector.xyz]


def to_degrees(step: int, bits: int) -> float:
    """Always in [0, 360), and exact (`angle.steps`)."""
    return step * 360 / (1 << bits)
