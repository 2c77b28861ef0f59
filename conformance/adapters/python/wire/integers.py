"""Chapter 2: the integers whose length depends on their value."""

from __future__ import annotations

from .bits import Reader, Writer


def read_bounded_int(reader: Reader, limit: int) -> int:
    """A top bit follows only if setting it would stay below the limit (`int.bounded`)."""
    low_bits = limit.bit_length() - 1
    low = reader.unsigned(low_bits)
    with_top_bit = low + (1 << low_bits)
    return with_top_bit if with_top_bit < limit and reader.flag() else low


def write_bounded_int(writer: Writer, value: int, limit: int) -> None:
    writer.require(0 <= value < limit, "int.bounded.range")
    low_bits = limit.bit_length() - 1
    high, low = divmod(value, 1 << low_bits)
    writer.unsigned(low, low_bits)
    if low + (1 << low_bits) < limit:
        writer.flag(high == 1)


def read_packed_int(reader: Reader, width: int = 32) -> int:
    """Not LEB128: the flag comes before each seven bits (`int.packed`)."""
    start = reader.position
    groups: list[tuple[bool, int]] = []
    more = True
    # Groups stop once they cover the width, and higher bits are dropped (`int.packed.overlong`).
    while more and 7 * len(groups) < width:
        more = reader.flag()
        groups.append((more, reader.unsigned(7)))
    value = sum(digit << 7 * index for index, (_, digit) in enumerate(groups)) % (1 << width)

    for index, (more, digit) in enumerate(groups):
        higher, wanted = divmod(value >> 7 * index, 128)
        reader.expect(more == (higher > 0), start + 8 * index, "int.packed")
        reader.expect(digit == wanted, start + 8 * index + 1, "int.packed")
    return value


def write_packed_int(writer: Writer, value: int, width: int = 32) -> None:
    writer.require(0 <= value < 1 << width, "int.packed")
    more = True
    while more:
        value, digit = divmod(value, 128)
        more = value > 0
        writer.flag(more)
        writer.unsigned(digit, 7)
