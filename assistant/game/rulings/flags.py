"""The open flags, and the rulings that would settle each."""

from typing import NamedTuple

from assistant.game.game import Game
from assistant.game.references import at, reference
from assistant.game.rulings import build
from assistant.model.plumbing.remembering import remembered
from assistant.model.post import Post
from assistant.model.schema import events
from assistant.model.schema.fields import MAX_NAME
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.public.removed_words import if_still_shown
from assistant.rules.fortress import Fortress, open_locations
from assistant.rules.gaps import GapFlag
from assistant.rules.records import Flag


class Choice(NamedTuple):
    label: str
    events: list[events.Event]
    command: tuple[str, ...]
    """The command that does the same, without the program and the game file."""
    likely: bool = True
    """False for the many that are possible only because nothing points to one."""


def open_flags(game: Game) -> list[Flag]:
    """Flags and guessed votes that still matter: those of a day whose end has been posted no longer do."""
    state, flags = game.state, _open_at_any_time(game)
    if state.flags_at_deadline and not state.won and state.deadline.at and game.clock.now() >= state.deadline.at:
        return sorted(flags + state.flags_at_deadline, key=lambda flag: flag.place.number)
    return flags


@remembered
def _open_at_any_time(game: Game) -> list[Flag]:
    state = game.state
    if state.over:
        return []
    ended = [n.day for n in state.news if n.told and n.kind in ("elimination", "dusk", "locations")]
    decided = {seat for news in state.news if news.told and news.location for seat in news.flips}
    flags = [
        flag
        for flag in state.flags
        if (not flag.after_win or flag.kind == "moderator")
        and (flag.kind in ("edit", "moderator") or flag.day not in ended)
        and not (flag.seat in decided and flag.kind in ("vote", "late", "unseen"))
    ]
    for ballot in state.ballots:
        outcome = state.outcome_of(ballot.day, ballot.location)
        if not outcome or not (outcome.told or outcome.after_win):
            flags += state.guesses(ballot)
    return sorted(flags, key=lambda flag: flag.place.number)


def choices(game: Game, flag: Flag) -> list[Choice]:
    post = flag.place.post
    if post is None:
        return []
    if isinstance(flag, GapFlag):
        waiver = events.Waive(**at(game, post), day=flag.day, gap=flag.key)
        return [Choice("Go on without them", [waiver], ("accept", "--missing"))]
    ref = reference(post)
    label = {"guess": "Yes, that is right", "edit": "Keep the earlier text"}.get(flag.kind, "Let it stand")
    if not flag.counted and flag.kind not in ("edit", "conduct", "moderator", "dawn", "unseen"):
        label += ", not counted"
    found = [Choice(label, build.accept(game, post), ("accept", ref))]
    if flag.kind == "edit":
        label = "Take the deletion" if post.deleted else "Take the new text"
        found.append(Choice(label, build.take_edit(game, post), ("edit", ref)))
    elif flag.kind == "stranger" and (seated := game.state.roster.named(post.author)):
        found += _readings(game, flag, seated, post)
    elif flag.kind == "stranger" and len(post.author) <= MAX_NAME:
        for name in (seat.name for seat in game.state.living):
            ruling = build.replace_player(game, name, post.author)
            found.append(Choice(f"{post.author} replaces {name}", ruling, ("replace", name, post.author), False))
        for name in (seat.name for seat in game.state.living):
            ruling, command = build.add_account(game, name, post.author), ("alias", name, post.author, "--account")
            found.append(Choice(f"It is another account of {name}", ruling, command, False))
    elif flag.kind == "dawn" and not game.state.fortress:
        found += _day_ends(game, flag.day, post)
    elif flag.kind == "early":
        found += _day_starts(game, flag, post)
    elif flag.seat and flag.kind in ("vote", "late", "guess", "signup", "unseen"):
        found += _readings(game, flag, flag.seat, post)
    return found


@remembered
def _day_ends(game: Game, day: int, post: Post) -> list[Choice]:
    """How the day before may have ended. The post itself then starts the next."""
    then, where = game.state_at(post.number - 1), ("--post", reference(post))
    keys = {**at(game, post), "day": day}
    leaders = [seat for ballot in then.ballots for seat in ballot.leaders()]
    found = [Choice(f"Day {day} ended with no elimination", [events.Night(**keys)], ("night", *where))]
    for seat in then.living:
        label = f"Day {day} ended with {seat.name} eliminated"
        elimination = events.Eliminate(**keys, player=seat.name)
        found.append(Choice(label, [elimination], ("eliminate", seat.name, *where), seat in leaders))
    return found


def _day_starts(game: Game, flag: Flag, post: Post) -> list[Choice]:
    """The day may have started at the moderator's last post before this one, or at this one."""
    if any(isinstance(event, events.Day) and event.number == flag.day for event in game.file.events):
        return []
    before = [each for each in game.state.moderator_posts if each.number < post.number][-1:]
    return [
        Choice(
            f"Day {flag.day} started at post {start.number}",
            build.start_day(game, flag.day, start),
            ("day", str(flag.day), "--post", reference(start)),
        )
        for start in (*before, post)
    ]


def _readings(game: Game, flag: Flag, seat: Seat, post: Post) -> list[Choice]:
    state, ref = game.state, reference(post)
    if state.fortress and flag.day == 1:
        return _signups(game, state.fortress, seat, post)
    ballots = (each for each in state.ballots if each.day == flag.day and each.location == state.location_of(seat))
    ballot = next(ballots, None)
    if ballot is None or seat not in ballot.voters:
        return []
    legal = ballot.voters if ballot.location else [*ballot.voters, NO_ELIMINATION]
    found = _votes(game, flag, seat, post, legal)
    unvote = events.Vote(**at(game, post), player=seat.name, target="")
    found.append(Choice("Count it as an unvote", [unvote], ("vote", ref, "--unvote"), False))
    if flag.counted:
        found.append(Choice("Do not count it", build.ignore(game, post), ("ignore", ref)))
    return found


def _signups(game: Game, fortress: Fortress, seat: Seat, post: Post) -> list[Choice]:
    earlier = {s: where for s, where in fortress.signups.items() if fortress.signed_at[s].number <= post.number}
    placed = (game.state.roster[event.player] for event in game.file.events if isinstance(event, events.Signup))
    if seat in earlier or seat in placed:
        return []
    found = []
    for location in open_locations(earlier):
        signup = events.Signup(**at(game, post), player=seat.name, location=location)
        command = ("place", seat.name, location, "--post", reference(post))
        found.append(Choice(f"Sign up for the {location}", [signup], command))
    return found


def _votes(game: Game, flag: Flag, seat: Seat, post: Post, legal: list[Seat]) -> list[Choice]:
    """The likely targets come first: those that the name fitted then, and the one that it means by now."""
    typed = if_still_shown(build.typed_name(game, post) or "", post)  # A nickname is public.
    meant = (*flag.candidates, game.state.names.match(typed, legal).seat if typed else None)
    nickname = typed if typed and _is_new_name(game, typed) else None
    found = []
    for target in sorted(legal, key=lambda target: target not in meant):
        is_the_guess = flag.kind == "guess" and target in flag.candidates
        vote = events.Vote(**at(game, post), player=seat.name, target=target.name)
        label, command = f"Count it for {target.name}", ("vote", reference(post), target.name)
        if not is_the_guess:
            found.append(Choice(label, [vote], command, target in meant))
        if nickname and target is not NO_ELIMINATION:
            alias = events.Alias(**at(game, post), player=target.name, name=nickname)
            label += f', and remember "{nickname}"'
            found.append(Choice(label, [vote, alias], (*command, "--alias"), is_the_guess))
    return found


def _is_new_name(game: Game, nickname: str) -> bool:
    """A nickname worth keeping is short, and does not already lead surely to a seat."""
    match = game.state.names.match(nickname, game.state.seats)
    return len(nickname.split()) <= 3 and " or " not in nickname and (match.seat is None or match.guess)
