"""What has been posted is written into the game file, so that it stands whatever a later edit or release reads."""

from assistant.game.game import Game
from assistant.game.references import at
from assistant.model.schema import events


def pins_due(game: Game) -> list[events.Event]:
    state, fortress = game.state, game.state.fortress
    pins: list[events.Event] = []
    for news in state.news:
        if not news.told or news.after_win:
            continue
        if news.kind == "locations" and fortress and not fortress.pinned:
            pins += [
                events.Signup(**at(game, fortress.signed_at[seat]), player=seat.name, location=location, automatic=True)
                for seat, location in fortress.signups.items()
                if seat is not fortress.forced
            ]
        elif news.ballot and news.subject and not state.fix_for(news.day, news.location):
            pins.append(events.day_end(news.subject, **at(game, news.told), day=news.day, automatic=True))
    return pins
