"""Chapter 10: the sender and the receiver of a stream of compact messages."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from .compact import (
    EMPTY_SHAPE,
    FULL_SHAPE,
    MAX_SLOTS,
    USUAL_LOSSES,
    Entry,
    Full,
    Low,
    Message,
    widths,
)

# The sort is stable, so of two shapes with as many bits the lower is first (`compact.fit`).
_SHORTEST_FIRST = sorted(range(FULL_SHAPE), key=lambda shape: sum(widths(shape)))


def _wrap(number: int, width: int) -> int:
    half = 1 << (width - 1)
    return (number + half) % (1 << width) - half


def nearest(known: int, low: int, width: int) -> int:
    """The number nearest to `known` that ends in the bits `low` (`compact.nearest`)."""
    if width == 0:
        return known
    return _wrap(known + _wrap(low - known, width), 32)


def _locate(known: Sequence[int], low: Low, shape: int) -> tuple[int, ...]:
    return tuple(map(nearest, known, (low.x, low.y, low.z), widths(shape)))


class Refused(ValueError):
    """A list of players that cannot be sent (`compact.refuse`)."""


class _Holder(NamedTuple):
    uid: int
    history: deque[tuple[int, ...]]


class Sender:
    def __init__(
        self, losses: int = USUAL_LOSSES, refresh: int = 25, first_number: int = 0
    ) -> None:
        self._losses = losses
        self._refresh = refresh
        self._first_number = first_number
        self._sent = 0
        self._holders: dict[int, _Holder] = {}

    def send(self, players: Sequence[Full]) -> Message:
        by_uid = {player.uid: player for player in players}
        if len(by_uid) < len(players):
            raise Refused("a UID is in the list twice")
        if len(players) > MAX_SLOTS:
            raise Refused(f"there are more than {MAX_SLOTS} players")
        self._seat(by_uid)

        entries = [Entry(EMPTY_SHAPE)] * (max(self._holders, default=-1) + 1)
        for slot, holder in self._holders.items():
            player = by_uid[holder.uid]
            entries[slot] = self._entry(slot, player)
            holder.history.append(player.location)
        number = (self._first_number + self._sent) % (1 << 32)  # `compact.number`
        self._sent += 1
        return Message(number, self._losses, entries)

    def _seat(self, players: dict[int, Full]) -> None:
        """Frees the slots of those who left, and then seats the newcomers (`compact.slots`)."""
        self._holders = {slot: each for slot, each in self._holders.items() if each.uid in players}
        seated = {holder.uid for holder in self._holders.values()}
        newcomers = (uid for uid in players if uid not in seated)
        free_slots = (slot for slot in count() if slot not in self._holders)
        for uid, slot in zip(newcomers, free_slots):
            self._holders[slot] = _Holder(uid, deque(maxlen=self._losses + 1))

    def _entry(self, slot: int, player: Full) -> Entry:
        history = self._holders[slot].history
        refreshed = (self._sent + slot) % self._refresh == 0  # `compact.refresh`
        if not refreshed and len(history) > self._losses:  # `compact.history`
            for shape in _SHORTEST_FIRST:
                x, y, z = (part % (1 << bits) for part, bits in zip(player.location, widths(shape)))
                low = Low(x, y, z, player.yaw)
                if all(_locate(known, low, shape) == player.location for known in history):
                    return Entry(shape, low=low)
        return Entry(FULL_SHAPE, full=player)


class Received(NamedTuple):
    """Both are in the order of the slots (`compact.client`, `compact.unplaced`)."""

    players: list[Full]
    unplaced: list[int]


class Receiver:
    def __init__(self) -> None:
        self._last: int | None = None
        self._known: dict[int, Full] = {}

    def receive(self, message: Message) -> Received | None:
        """Takes a message that was read with no fault. A late one gives `None` (`compact.late`)."""
        if self._last is not None:
            ahead = _wrap(message.number - self._last, 32)
            if ahead <= 0:
                return None
            if ahead > message.losses + 1:  # `compact.gap`
                self._known = {}

        placed = {}
        unplaced = []
        for slot, (shape, low, full) in enumerate(message.slots):
            if full is not None:
                placed[slot] = full
            elif low is not None and slot in self._known:
                known = self._known[slot]
                placed[slot] = Full(known.uid, _locate(known.location, low, shape), low.yaw)
            elif low is not None:
                unplaced.append(slot)
        self._known = placed
        self._last = message.number
        return Received(list(placed.values()), unplaced)
