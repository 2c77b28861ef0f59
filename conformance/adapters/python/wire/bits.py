"""Chapter 1: streams of bits, and what can go wrong with them."""

from __future__ import annotations

from typing import Literal

FaultKind = Literal[
    "truncated", "count_too_large", "forbidden", "trailing_bits", "noncanonical", "out_of_range"
]


class Fault(Exception):
    """Why a value was refused. `bit` counts from the start of the whole value."""

    def __init__(self, kind: FaultKind, bit: int, clause: str) -> None:
        super().__init__(f"{kind} at bit {bit} [{clause}]")
        self.kind = kind
        self.bit = bit
        self.clause = clause


class Reader:
    """Reads `length` bits of `data`, starting at bit `start`."""

    def __init__(self, data: bytes, net_version: int, length: int, start: int = 0) -> None:
        if min(start, length) < 0 or start + length > 8 * len(data):
            raise ValueError(f"{len(data)} bytes do not hold {length} bits from bit {start}")
        self.net_version = net_version
        self.position = 0
        self.noncanonical: Fault | None = None
        self._data = data
        self._start = start
        self._length = length

    @property
    def remaining(self) -> int:
        return self._length - self.position

    def unsigned(self, width: int) -> int:
        """Lowest bit first, and never aligned (`bits.order`, `bits.field`)."""
        if width > self.remaining:
            raise Fault("truncated", self.position, "bits.truncated")
        first = self._start + self.position
        self.position += width
        covering = self._data[first // 8 : (first + width + 7) // 8]
        return (int.from_bytes(covering, "little") >> first % 8) % (1 << width)

    def flag(self) -> bool:
        return self.unsigned(1) == 1

    def signed(self, width: int) -> int:
        """Two's complement (`bits.signed`)."""
        field = self.unsigned(width)
        return field - (1 << width) if field >> (width - 1) else field

    def biased(self, width: int) -> int:
        """The field less half of its range (`bits.signed`)."""
        return self.unsigned(width) - (1 << (width - 1))

    def require_room(self, count: int, least_bits: int, clause: str) -> None:
        """Refuses a list that cannot fit, before anything is allocated for it."""
        if count * least_bits > self.remaining:
            raise Fault("count_too_large", self.position, clause)

    def expect(self, canonical: bool, bit: int, clause: str) -> None:
        """Notes a field that a writer would have set otherwise.

        Reading goes on, since any other fault outranks this one. Of several, the field that
        starts first is kept (`bits.canonical`).
        """
        if not canonical and (self.noncanonical is None or bit < self.noncanonical.bit):
            self.noncanonical = Fault("noncanonical", bit, clause)

    def finish(self, *, padded: bool = False, strict: bool = False) -> None:
        """Ends the value. With `padded`, up to seven bits may follow it (`bits.length`)."""
        if self.remaining > (7 if padded else 0):
            raise Fault("trailing_bits", self.position, "bits.length")
        if strict and self.noncanonical is not None:
            raise self.noncanonical


class Writer:
    """Collects bits. After a `Fault`, what it holds is of no use."""

    def __init__(self, net_version: int) -> None:
        self.net_version = net_version
        self.length = 0
        self._bits = 0

    def require(self, fits: bool, clause: str) -> None:
        if not fits:
            raise Fault("out_of_range", self.length, clause)

    def unsigned(self, value: int, width: int) -> None:
        self.require(0 <= value < 1 << width, "bits.field")
        self._bits |= value << self.length
        self.length += width

    def flag(self, value: bool) -> None:
        self.unsigned(value, 1)

    def flag_if(self, sent: bool, value: bool, clause: str) -> None:
        """A flag that is not always sent, and cannot be set when it is not."""
        self.require(sent or not value, clause)
        if sent:
            self.flag(value)

    def unsigned_if(self, sent: bool, value: int | None, width: int, clause: str) -> None:
        """A field that must be given exactly when it is sent."""
        self.require(sent == (value is not None), clause)
        if value is not None:
            self.unsigned(value, width)

    def signed(self, value: int, width: int) -> None:
        self.require(signed_width(value) <= width, "bits.signed")
        self.unsigned(value % (1 << width), width)

    def biased(self, value: int, width: int) -> None:
        self.unsigned(value + (1 << (width - 1)), width)

    def extend(self, other: Writer) -> None:
        self.unsigned(other._bits, other.length)

    def to_bytes(self) -> bytes:
        """The stream, padded with zeros (`bits.length`)."""
        return self._bits.to_bytes((self.length + 7) // 8, "little")


def signed_width(*values: int) -> int:
    """The fewest bits of two's complement that hold all of the values."""
    return 1 + max((~value if value < 0 else value).bit_length() for value in values)
