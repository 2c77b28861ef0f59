"""Writes a capture of a made-up match, from the framing chapters alone.

It prints a line of JSON for each sync message that is whole in the capture, in the order in which
they become so. That is what a reader of the capture should find.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from traffic.endpoint import SEQUENCES, Bunch
from traffic.engines import ENGINES
from traffic.match import Captured, Match, Message
from traffic.pcap import write_pcap
from wire.angles import YAW_BITS
from wire.quantize import to_degrees
from wire.sync import Player

MAX_PLAYERS = 3000  # The most that are sure to fit a bunch of 64 KiB (`bunch.split`).
MAX_CLIENTS = 250


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--engine", required=True, choices=ENGINES)
    add("--players", required=True, type=int, metavar="N", help="players in each message")
    add("--messages", required=True, type=int, metavar="M", help="messages sent to each client")
    add("--clients", type=int, default=1, metavar="C", help="connections (default: 1)")
    add("--loss", type=float, default=0, metavar="FRACTION", help="of the server's datagrams")
    add("--wrap", action="store_true", help="start the sequences just short of wrapping")
    add("--mid-match", action="store_true", help="start the capture after the channels opened")
    add("--seed", type=int, default=0, metavar="S", help="the same seed gives the same file")
    add("-o", dest="output", required=True, type=Path, metavar="FILE.pcap")
    options = parser.parse_args()
    for holds, complaint in [
        (0 <= options.players <= MAX_PLAYERS, f"--players must be from 0 to {MAX_PLAYERS}"),
        (options.messages >= 1, "--messages must be at least 1"),
        (options.messages >= 3 or not options.mid_match, "--mid-match needs at least 3 messages"),
        (1 <= options.clients <= MAX_CLIENTS, f"--clients must be from 1 to {MAX_CLIENTS}"),
        (0 <= options.loss <= 0.99, "--loss must be from 0 to 0.99"),
    ]:
        if not holds:
            parser.error(complaint)
    return options


def play(options: argparse.Namespace, firsts: Sequence[tuple[int, int]], messages: int) -> Match:
    """`firsts` has the server's and the client's first sequence for each connection."""
    match = Match(ENGINES[options.engine], options.players, options.loss, options.seed)
    for server_first, client_first in firsts:
        match.connect(server_first, client_first)
    match.open_channels()
    for _ in range(messages - 1):
        match.update()
    return match


def first_sequences(options: argparse.Namespace, unseen: int) -> list[tuple[int, int]]:
    """`unseen` is the number of messages that come before the capture starts."""
    if not options.wrap:
        random = Random(options.seed)
        return [
            (random.randrange(SEQUENCES // 2), random.randrange(SEQUENCES // 2))
            for _ in range(options.clients)
        ]
    if not unseen:
        # The first client's reliable sequences wrap too, within the replicator's opening.
        return [(SEQUENCES - 2 - 3 * number, SEQUENCES - 2) for number in range(options.clients)]
    # A rehearsal counts the packets before the capture starts, so that the wrap falls inside it.
    rehearsal = play(options, [(0, 0)] * options.clients, unseen)
    counts = rehearsal.server_packets.values()
    return [(-(count + 3) % SEQUENCES, -(count + 3) % SEQUENCES) for count in counts]


def whole_messages(capture: Sequence[Captured], messages: Sequence[Message]) -> list[Message]:
    """Losing any fragment loses the message (`bunch.lost`), unless it is sent again."""
    arrival: dict[Bunch, int] = {}
    for captured in capture:
        for bunch in captured.bunches:
            arrival.setdefault(bunch, len(arrival))
    whole = [each for each in messages if all(bunch in arrival for bunch in each.bunches)]
    return sorted(whole, key=lambda each: max(arrival[bunch] for bunch in each.bunches))


def show(player: Player) -> dict[str, object]:
    yaw = to_degrees(player.yaw, YAW_BITS)
    return {
        "uid": str(player.uid),
        "location": player.location.xyz,
        "yaw": int(yaw) if yaw.is_integer() else yaw,
    }


def main() -> None:
    options = parse_options()
    unseen = max(options.messages // 4, 1) if options.mid_match else 0
    match = play(options, first_sequences(options, unseen), options.messages)
    capture = match.capture
    if unseen:
        # One datagram later than the frame's start, so as to begin inside a fragmented message.
        capture = capture[match.update_starts[unseen - 1] + 1 :]
    try:
        with options.output.open("wb") as file:
            write_pcap(file, (captured.datagram for captured in capture))
    except OSError as error:
        raise SystemExit(f"cannot write {options.output}: {error.strerror}") from error
    for message in whole_messages(capture, match.messages):
        players = [show(player) for player in message.players]
        print(json.dumps({"connection": str(message.connection), "players": players}))


if __name__ == "__main__":
    main()
