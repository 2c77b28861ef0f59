"""Filters, scores, the budget and the fast shared path (chapter 2)."""

from __future__ import annotations

import math

from .state import NEVER, Actor, by_id
from .turn import Turn

LOWEST_FLOAT = -3.4028234663852886e38


def _passes_filters(turn: Turn, actor: Actor) -> bool:
    if turn.links[actor].is_dormant or not turn.connection.is_due(actor, turn.frame):
        return False
    return actor in turn.lifted or not turn.connection.is_culled(actor)


def _score(turn: Turn, actor: Actor) -> float:
    """`score.sum`"""
    graph = turn.settings
    last_sent = turn.links[actor].last_sent
    farness = turn.connection.squared_distance(actor) / (graph.max_distance * graph.max_distance)

    score = actor.settings.bias + min(farness, 1.0) * actor.settings.distance_scale
    if actor.settings.starvation_scale != 0:  # `score.unstarved`
        waited = turn.frame - max(last_sent, 0)
        score += 1 - min(waited * actor.settings.starvation_scale / graph.max_starvation, 1)
    if actor.wants_dormancy and last_sent != NEVER:
        score -= 1.5
    if actor.forced > last_sent:
        score -= 1
    if turn.connection.is_own(actor):  # `score.viewer`
        return LOWEST_FLOAT if graph.viewers_first else score - 10
    return score


def prioritise(turn: Turn) -> list[tuple[Actor, float]]:
    """The offers that pass the filters, the most urgent first (`score.order`, `score.tie`)."""
    passed = [actor for actor in by_id(turn.offered | turn.lifted) if _passes_filters(turn, actor)]
    for actor in passed:
        turn.refresh(actor)
    return sorted(((actor, _score(turn, actor)) for actor in passed), key=lambda pair: pair[1])


def send_within_budget(turn: Turn, scored: list[tuple[Actor, float]]) -> None:
    """`budget.check`"""
    connection = turn.connection
    rate = connection.client.bytes_per_second
    allowance = math.floor(rate * 8 / turn.settings.tick_rate)  # `budget.credit`
    connection.debt = max(connection.debt - allowance, -2 * allowance) if rate > 0 else 0

    opening = 0
    saturated = False
    for actor, score in scored:
        link = turn.links[actor]
        if link.last_sent == turn.frame:  # `send.once`
            continue
        if saturated:
            _starve(turn, actor)
            continue
        had_no_channel = link.channel == "none"
        bits = turn.send(actor, score)
        if had_no_channel and opening < turn.settings.opening_budget:  # `budget.opening`
            opening += bits
        elif rate > 0:
            connection.debt += bits
        saturated = connection.debt > 0


def _starve(turn: Turn, actor: Actor) -> None:
    """`budget.starved`"""
    turn.events.starved.append(actor)
    for dependent in turn.dependents(actor):
        turn.links[dependent].keep_until(turn.links[actor].close_frame)


def _is_eligible(turn: Turn, actor: Actor) -> bool:
    """`fast.eligible`"""
    cull = turn.links[actor].cull_distance
    near = cull * cull * turn.settings.fast_distance_share
    return cull == 0 or any(
        viewer.dot(actor.seen_at) > 0 or viewer.squared(actor.seen_at) <= near
        for viewer in turn.connection.viewers
    )


def run_fast_path(turn: Turn) -> None:
    """`fast.pass`"""
    actors = by_id(turn.offered_fast)
    if not actors:
        return
    start = turn.frame * turn.settings.fast_skip % len(actors)
    bits = 0
    for actor in actors[start:] + actors[:start]:
        if _is_eligible(turn, actor):
            bits += turn.send_fast(actor)
        if bits > turn.settings.fast_budget:
            break
