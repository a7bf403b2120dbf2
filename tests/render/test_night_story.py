import pytest

from assistant.render.night_story import story
from assistant.rules.nights.resolve import resolve
from tests.rules.nights.stage import play
from tests.rules.nights.test_properties import nights


@pytest.mark.parametrize(
    ("cast", "actions", "words"),
    [
        ("A=Doctor", "A>V; M kill>V", "M (Mafia Goon) attacks V, but V lives, protected by A (Doctor)."),
        ("A=Doctor; V=Macho", "A>V; M kill>V", "V dies. A (Doctor) is no help: V is Macho."),
        ("A=Jailkeeper; M=Mafia Strongman", "A>V; M kill>V", "A (Jailkeeper) is no help: it is a Strongman's kill."),
        ("A=Personal Doctor", "A>V; M kill>V", "is no help: they are Personal"),
        ("A=Doctor; B=Vig", "A>V; B>V; M kill>V", "M (Mafia Goon) attacks V, but V survives that, protected by A"),
        ("A=Doctor; B=Vig", "A>V; B>V; M kill>V", "A (Doctor) is no help: they can meet only one kill"),
        ("A=Bodyguard", "A>V; M kill>V", "A (Bodyguard) takes the kill that was meant for V (Townie): A dies."),
        ("A=RB; B=JK", "A>B; B>A", "A (RB) blocks B, and in a loop that comes first."),
        ("A=Cop; V=Miller", "A>V", "To A (Cop), V is a Miller"),
        ("A=Cop; M=Mafia Godfather", "A>M", "To A (Cop), M is a Godfather"),
        ("A=Cop; M=Mafia Framer", "A>V; M>V", "To A (Cop), V is framed"),
        ("A=Tracker; M=Mafia Ninja", "A>M; M kill>V", "To A (Tracker), M is a Ninja"),
        ("A=Watcher; M=Mafia Ninja", "A>V; M kill>V", "To A (Watcher), M is a Ninja"),
        ("A=Role Cop; M=Mafia Investigation Immune", "A>M", "M is Investigation Immune"),
        ("A=Cop", "A>V; M kill>A", "A (Cop) is dead, and gets no result."),
        ("A=Oracle; B=RB", "A>V; !death V by A; B>A", "A (Oracle) is blocked, so what was said"),
        ("A=Oracle; B=Bus Driver", "A>V; !death V by A; B>V,W", "that action was moved away from V"),
    ],
)
def test_the_story_says_why(cast, actions, words):
    assert words in " ".join(story(play(cast, actions)))


def test_the_story_names_each_death_and_calls_no_dead_player_alive():
    for _, lineup, actions in nights(200):
        night = resolve(lineup, actions)
        told = " ".join(story(night))
        for seat in lineup.living:
            assert (f": {seat.name} dies." in told) == (seat in night.deaths)
            assert seat not in night.deaths or f"but {seat.name} lives" not in told
