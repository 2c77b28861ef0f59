"""UDP datagrams as a pcap file, over Ethernet and IPv4."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from ipaddress import IPv4Address
from typing import BinaryIO, NamedTuple

_UDP = 17


class Address(NamedTuple):
    ip: IPv4Address
    port: int

    def __str__(self) -> str:
        return f"{self.ip}:{self.port}"


class Datagram(NamedTuple):
    microseconds: int
    source: Address
    destination: Address
    payload: bytes


def write_pcap(file: BinaryIO, datagrams: Iterable[Datagram]) -> None:
    # Format 2.4, in UTC, with whole frames of Ethernet.
    file.write(struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1))
    for datagram in datagrams:
        frame = _ethernet_frame(datagram)
        seconds, fraction = divmod(datagram.microseconds, 1_000_000)
        file.write(struct.pack("<IIII", seconds, fraction, len(frame), len(frame)) + frame)


def _ethernet_frame(datagram: Datagram) -> bytes:
    _, source, destination, payload = datagram
    ips = source.ip.packed + destination.ip.packed
    length = 8 + len(payload)

    udp = struct.pack(">HHH", source.port, destination.port, length)
    udp += _checksum(ips + struct.pack(">HH", _UDP, length) + udp + payload) + payload
    # No options, not to be fragmented, and 64 hops.
    ip = struct.pack(">BBHHHBB", 0x45, 0, 20 + length, 0, 0x4000, 64, _UDP)
    ip += _checksum(ip + ips) + ips
    macs = b"\x02\x00" + destination.ip.packed + b"\x02\x00" + source.ip.packed
    return (macs + b"\x08\x00" + ip + udp).ljust(60, b"\0")


def _checksum(data: bytes) -> bytes:
    """A ones' complement sum of 16-bit words is a remainder by 0xffff. This is never 0."""
    total = int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF
    return (0xFFFF - total).to_bytes(2, "big")
