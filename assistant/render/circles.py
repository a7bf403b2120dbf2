"""Whom a player talks with in private, and where. It holds only what that player may know."""

from dataclasses import dataclass

from assistant.model.roles import Effect
from assistant.model.seat import Seat
from assistant.public.game import safe_url
from assistant.rules.nights.lineup import Circle, Kit
from assistant.rules.private_topics import private_topics
from assistant.rules.state import State


@dataclass(frozen=True)
class TopicView:
    kind: str
    """`group`, `mason`, `neighbor`, `neighborizer`, or `other` for one that only the game file names."""
    others: list[str]
    url: str | None
    daytalk: bool


def topics_of(state: State, seat: Seat) -> list[TopicView]:
    """In a standard game only the group's is known, besides those that the game file names."""
    told = state.roster.as_told(seat)
    links = [topic for topic in private_topics(state.file, state.roster) if seat in topic.members]
    links = [link for link in links if told.side == seat.side or not link.table.side]
    lineup, views = state.lineup, []
    unknown_to_them = Kit.dealt(lineup[seat].role).topics - Kit.dealt(told).topics
    known = lineup[seat].topics - unknown_to_them
    for topic in sorted(known, key=lambda topic: (topic.name, topic.host.name if topic.host else "")):
        is_group = topic.name == seat.side
        if not (is_group or state.resolves_nights):
            continue
        members = [other for other in state.seats if topic in lineup[other].topics]
        fitting = (link for link in links if link.members == members or (is_group and link.table.side))
        link = next(fitting, None)
        links = [other for other in links if other is not link]
        kind = "group" if is_group else topic.name.split()[0]
        others = [other.name for other in state.roster.in_public_order(members) if other is not seat]
        views.append(TopicView(kind, others, safe_url(link.url) if link else None, _has_daytalk(state, topic)))
    return views + [TopicView("other", [], url, False) for link in links if (url := safe_url(link.url))]


def _has_daytalk(state: State, topic: Circle) -> bool:
    living = state.lineup.members.get(topic, ()) if state.resolves_nights else ()
    return bool(state.rules.daytalk) or any(Effect.DAYTALK in state.lineup[seat].effects for seat in living)


def dealt_companions(state: State, seat: Seat) -> list[Seat]:
    """The Masons and Neighbors with whom a player starts."""
    roles = state.roster.roles
    own = {topic for topic in Kit.dealt(roles[seat]).topics if topic.name != seat.side and state.resolves_nights}
    return [other for other in state.seats if own and other is not seat and own & Kit.dealt(roles[other]).topics]
