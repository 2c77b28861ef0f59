"""Runs a `datagrams` request on `wire/reassembly.py`."""

from __future__ import annotations

from contextlib import suppress

from wire.bits import Fault
from wire.reassembly import Bunch, Reassembler
from wire_json import Json


def show(bunch: Bunch) -> Json:
    return {
        "channel": bunch.header.channel,
        "open": bunch.header.open,
        "close": bunch.header.close_reason is not None,
        "hex": bunch.payload.to_bytes((bunch.length + 7) // 8, "little").hex(),
        "bits": bunch.length,
    }


def datagrams(request: Json) -> Json:
    reassembler = Reassembler(request["net_version"], request["session_ids"])
    bunches = []
    for datagram in request["datagrams"]:
        with suppress(Fault):
            bunches += reassembler.receive(bytes.fromhex(datagram))
    return {"bunches": [show(bunch) for bunch in bunches]}
