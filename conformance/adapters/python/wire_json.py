"""The library's values in the wire form of JSON (spec/schema-language.md)."""

from __future__ import annotations

from inspect import signature
from typing import Any, Callable, NamedTuple

from wire import (
    actors,
    blocks,
    bunches,
    compact,
    movement,
    names,
    packets,
    quantize,
    references,
    sync,
)
from wire.vectors import FLOAT_WIDTH, Vector

Json = Any


class Shape(NamedTuple):
    """How one kind of value comes from JSON, and goes back."""

    parse: Callable[[Json], Any]
    show: Callable[[Any], Json]


PLAIN = Shape(lambda value: value, lambda value: value)
DIGITS = Shape(int, str)  # A double would lose the low bits of a wide integer (`uid.exact`).


def float_bits(width: int) -> Shape:
    return Shape(lambda text: int(text, 16), lambda bits: f"0x{bits:0{width // 4}x}")


def precision_of(text: str) -> int:
    return 4 * len(text.removeprefix("0x"))


def parse_float(text: str) -> float:
    return quantize.float_from_bits(int(text, 16), precision_of(text))


def list_of(item: Shape) -> Shape:
    return Shape(lambda each: tuple(map(item.parse, each)), lambda each: list(map(item.show, each)))


def record(kind: Callable[..., Any], **shapes: Shape) -> Shape:
    """A named tuple. Fields are plain unless given a shape, and an absent one is left out.

    A name that Python keeps for itself has an underscore after it, which JSON leaves out.
    """
    attributes = {name.rstrip("_"): name for name in signature(kind).parameters}

    def parse(fields: Json) -> object:
        parts = {key: shapes.get(key, PLAIN).parse(fields[key]) for key in fields}
        return kind(**{attributes[key]: part for key, part in parts.items()})

    def show(value: NamedTuple) -> Json:
        fields = {key: part for key, part in zip(attributes, value) if part is not None}
        return {key: shapes.get(key, PLAIN).show(fields[key]) for key in fields}

    return Shape(parse, show)


def _components(form: str) -> Shape:
    return list_of(float_bits(FLOAT_WIDTH[form]) if form in FLOAT_WIDTH else DIGITS)


def _parse_vector(value: Json) -> Vector:
    [(form, xyz)] = value.items()
    return Vector(form, _components(form).parse(xyz))


def _parse_string(value: Json) -> names.String:
    [(form, units)] = value.items()
    return names.String(form == "wide", tuple(units))


VECTOR = Shape(_parse_vector, lambda each: {each.form: _components(each.form).show(each.xyz)})
UE4_VECTOR = list_of(Shape(int, int))
PLAYER = record(sync.Player, location=VECTOR, uid=DIGITS)
PLAYERS = list_of(PLAYER)
SYNC = Shape(
    lambda message: PLAYERS.parse(message["players"]),
    lambda players: {"players": PLAYERS.show(players)},
)
MOVEMENT = record(
    movement.Movement,
    location=VECTOR,
    velocity=VECTOR,
    angular_velocity=VECTOR,
    acceleration=VECTOR,
)
COMPACT_LOW = record(compact.Low)
COMPACT_FULL = record(compact.Full, uid=DIGITS, location=list_of(Shape(int, int)))
COMPACT_ENTRY = record(compact.Entry, low=COMPACT_LOW, full=COMPACT_FULL)
COMPACT_SYNC = record(compact.Message, slots=list_of(COMPACT_ENTRY))

STRING = Shape(_parse_string, lambda string: {"wide" if string.wide else "narrow": string.units})
SPELLED = record(names.SpelledName, text=STRING)
NAME = Shape(
    lambda name: name["index"] if "index" in name else SPELLED.parse(name["spelled"]),
    lambda name: {"index": name} if isinstance(name, int) else {"spelled": SPELLED.show(name)},
)
OBJECT_HEAD = record(names.ObjectHead, id=DIGITS)
OBJECT_PATH = record(names.ObjectPath, path=STRING)
PREFIX = record(packets.Prefix)
HANDSHAKE_START = record(packets.HandshakeStart)
PACKET_HEADER = record(packets.PacketHeader)
BUNCH_HEADER = record(bunches.BunchHeader, name=NAME)
HELLO = record(actors.Hello, encryption_token=STRING)
SPAWN_VECTOR = record(
    actors.SpawnVector,
    packed=VECTOR,
    singles=list_of(float_bits(32)),
    doubles=list_of(float_bits(64)),
)
SPAWN = record(actors.Spawn, location=SPAWN_VECTOR, scale=SPAWN_VECTOR, velocity=SPAWN_VECTOR)
BLOCK_HEADER = record(actors.BlockHeader)
OUTER = Shape(lambda outer: REFERENCE.parse(outer), lambda outer: REFERENCE.show(outer))
REFERENCE: Shape = record(references.Reference, id=DIGITS, outer=OUTER, path=STRING)
OPENING = record(blocks.Opening, actor=REFERENCE, archetype=REFERENCE, level=REFERENCE, spawn=SPAWN)
BLOCK = record(blocks.Block, **dict.fromkeys(["subobject", "class", "outer"], REFERENCE))
FIELD = record(blocks.Field)
PROPERTIES_HEADER = record(blocks.PropertiesHeader)
NEXT_PROPERTY = record(blocks.NextProperty)
