"""Chapter 5: a player's 64-bit id."""

from __future__ import annotations

from .bits import Reader, Writer


def read_uid(reader: Reader) -> int:
    """A flag, and then 32 or 64 bits (`uid.split`)."""
    start = reader.position
    wide = reader.flag()
    uid = reader.unsigned(64 if wide else 32)
    reader.expect(wide == (uid >= 1 << 32), start, "uid.wide")
    return uid


def write_uid(writer: Writer, uid: int) -> None:
    wide = uid >= 1 << 32
    writer.flag(wide)
    writer.unsigned(uid, 64 if wide else 32)


def _fewest_steps(uid: int) -> int:
    return (max(uid.bit_length(), 1) - 1) // 16


def read_stepped_uid(reader: Reader) -> int:
    """Two bits, and then 16, 32, 48 or 64. The sync message does not use this (`uid.stepped`)."""
    start = reader.position
    steps = reader.unsigned(2)
    uid = reader.unsigned(16 * (steps + 1))
    reader.expect(steps == _fewest_steps(uid), start, "uid.stepped")
    return uid


def write_stepped_uid(writer: Writer, uid: int) -> None:
    steps = _fewest_steps(uid)
    writer.unsigned(steps, 2)
    writer.unsigned(uid, 16 * (steps + 1))
