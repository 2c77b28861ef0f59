"""Answers `posewire check` for the library in `wire/`, as the adapter protocol describes.

posewire check -- python3 adapter.py [--strict]
"""

from __future__ import annotations

import argparse
import json
import sys
from typing import Callable

from compact_steps import compact_receive, compact_send
from datagram_steps import datagrams
from graph_steps import run_graph
from prediction_steps import cadence, predict
from wire.bits import Fault, Reader, Writer
from wire_json import Json
from wire_types import TYPES, WireType

# The operations that name no type.
STREAMS: dict[str, Callable[[Json], Json]] = {
    "cadence": cadence,
    "predict": predict,
    "compact_send": compact_send,
    "compact_receive": compact_receive,
    "graph": run_graph,
    "datagrams": datagrams,
}


def decode(wire_type: WireType, request: Json, strict: bool) -> Json:
    data, offset = bytes.fromhex(request["hex"]), request["offset"]
    length = request.get("bits", 8 * len(data) - offset)
    reader = Reader(data, request["net_version"], length, offset)
    try:
        value = wire_type.read(reader)
        reader.finish(padded="bits" not in request, strict=strict)
    except Fault as fault:
        return {"error": fault.kind, "at": fault.bit}
    reply = {"value": wire_type.shape.show(value), "bits": reader.position}
    if reader.noncanonical is not None:
        reply["noncanonical_at"] = reader.noncanonical.bit
    return reply


def encode(wire_type: WireType, request: Json) -> Json:
    writer = Writer(request["net_version"])
    writer.unsigned(0, request["offset"])
    try:
        wire_type.write(writer, wire_type.shape.parse(request["value"]))
    except Fault as fault:
        return {"error": fault.kind}
    return {"hex": writer.to_bytes().hex(), "bits": writer.length - request["offset"]}


def answer(request: Json, strict: bool) -> Json:
    operation = request["op"]
    if operation == "hello":
        return {
            "protocol": 1,
            "name": "python",
            "operations": ["decode", "encode", "quantize", "dequantize", *STREAMS],
            "types": list(TYPES),
            "dialects": ["ue4", "ue5"],
            "strict": strict,
        }
    if operation in STREAMS:
        return STREAMS[operation](request)
    if request.get("type") not in TYPES:
        return {"unsupported": "no such type"}

    wire_type = TYPES[request["type"]](*request["args"])
    if operation == "decode":
        return decode(wire_type, request, strict)
    if operation == "encode":
        return encode(wire_type, request)
    if operation == "quantize" and wire_type.quantize:
        value, loss = wire_type.quantize(request["real"], request["net_version"])
        return {"value": wire_type.shape.show(value), **({"loss": loss} if loss else {})}
    if operation == "dequantize" and wire_type.dequantize:
        return {"real": wire_type.dequantize(wire_type.shape.parse(request["value"]))}
    return {"unsupported": "no such operation for this type"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Answers `posewire check` in JSON Lines.")
    parser.add_argument("--strict", action="store_true", help="refuse non-canonical streams")
    strict = parser.parse_args().strict
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request, strict)}), flush=True)


if __name__ == "__main__":
    main()
