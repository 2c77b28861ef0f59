"""Runs a `compact_send` or a `compact_receive` request on `wire/compact_stream.py`."""

from __future__ import annotations

from wire.bits import Fault, Reader, Writer
from wire.compact import read_message, write_message
from wire.compact_stream import Receiver, Refused, Sender
from wire_json import COMPACT_FULL, Json

ANY_VERSION = 43  # The layout is the same at every network version.


def send(sender: Sender, players: Json) -> Json:
    try:
        message = sender.send([COMPACT_FULL.parse(player) for player in players])
    except Refused:
        return "refused"
    writer = Writer(ANY_VERSION)
    write_message(writer, message)
    return {"hex": writer.to_bytes().hex(), "bits": writer.length}


def receive(receiver: Receiver, bits: Json) -> Json:
    reader = Reader(bytes.fromhex(bits["hex"]), ANY_VERSION, bits["bits"])
    try:
        message = read_message(reader)
        reader.finish()
    except Fault:
        return "faulty"  # `compact.whole`
    received = receiver.receive(message)
    if received is None:
        return "late"
    players = [COMPACT_FULL.show(player) for player in received.players]
    return {"players": players, "unplaced": received.unplaced}


def compact_send(request: Json) -> Json:
    sender = Sender(request["losses"], request["refresh"], request["first_number"])
    return {"sent": [send(sender, players) for players in request["messages"]]}


def compact_receive(request: Json) -> Json:
    receiver = Receiver()
    return {"received": [receive(receiver, bits) for bits in request["messages"]]}
