"""Choosing among entities that compete for the same characters."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from paddle_chner.data.sentence import Entity, Overlap, Span, in_reading_order, overlap


def select(best_first: Iterable[Entity], allowed: Collection[Overlap]) -> list[Entity]:
    """Keep each entity unless it overlaps a better one in a way that is not allowed."""
    kept = []
    covering: dict[int, list[Span]] = defaultdict(list)
    for entity in best_first:
        span, positions = entity.span, range(entity.start, entity.end)
        rivals = {rival for position in positions for rival in covering.get(position, ())}
        if all(rival != span and overlap(span, rival) in allowed for rival in rivals):
            kept.append(entity)
            for position in positions:
                covering[position].append(span)
    return in_reading_order(kept)


def vote(ballots: Sequence[Sequence[Entity]], allowed: Collection[Overlap]) -> list[Entity]:
    """What at least half the models found. The score is the mean, with 0 for those that did not."""
    votes: dict[Span, list[Entity]] = defaultdict(list)
    for ballot in ballots:
        for entity in ballot:
            votes[entity.span].append(entity)
    elected = [
        same[0]._replace(score=sum(entity.score for entity in same) / len(ballots))
        for same in votes.values()
        if 2 * len(same) >= len(ballots)
    ]
    elected.sort(key=lambda entity: (-len(votes[entity.span]), -entity.score, entity.span))
    return select(elected, allowed)
