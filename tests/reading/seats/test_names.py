import html

import pytest

from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.reading.seats.names import Names
from tests.games import FIVE, Table

ROSTER = [
    *["Marigold", "Quillfeather", "Juniper77", "Old Badger", "TheYak", "yapper", "DustyRoadRunner", "Zoë Brûlée"],
    *["Salt & Pepper", "雨宮こより", "TwoLanterns", "No Fly Zone", "Sleepwalker", "h4wth0rn", "Moonpie", "nerwodahs"],
]


def match(typed, roster=ROSTER, dead=(), **options):
    seats = [Seat(name) for name in roster]
    return Names(seats).match(typed, [seat for seat in seats if seat.name not in dead], **options)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("@MARIGOLD!", "Marigold"),
        ("oldbadger", "Old Badger"),
        ("zoe brulee", "Zoë Brûlée"),
        ("Zoe\u0308", "Zoë Brûlée"),
        ("Salt and Pepper", "Salt & Pepper"),
        ("2Lanterns", "TwoLanterns"),
        ("No Fly Zone", "No Fly Zone"),
        ("Juniper", "Juniper77"),
        ("Mari", "Marigold"),
        ("feather", "Quillfeather"),
        ("Road", "DustyRoadRunner"),
        ("Yak", "TheYak"),
        ("雨宮", "雨宮こより"),
        ("Sleepw", "Sleepwalker"),
        ("OB", "Old Badger"),
        ("d.r.r.", "DustyRoadRunner"),
        ("J77", "Juniper77"),
        ("Mari because Quill said so", "Marigold"),
        ("Marigold's slot", "Marigold"),
        ("Marigold, Quill is town", "Marigold"),
        ("Old Badger/Badger", "Old Badger"),
    ],
)
def test_sure_steps(typed, name):
    found = match(typed)
    assert (found.seat.name, found.guess) == (name, False)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Quilfether", "Quillfeather"),
        ("Mraigold", "Marigold"),
        ("Old Bagder", "Old Badger"),
        ("Juniper78", "Juniper77"),
        ("Marigoooooold", "Marigold"),
        ("Hawthorn", "h4wth0rn"),
        ("Jnui", "Juniper77"),
        ("QF", "Quillfeather"),
        ("MP", "Moonpie"),
        ("DuRoRu", "DustyRoadRunner"),
        ("Quillybilly", "Quillfeather"),
        ("that rascal Marigold", "Marigold"),
        ("she who is not to be named (Marigold)", "Marigold"),
        ("Shadow", "nerwodahs"),
        ("DRRs slot", "DustyRoadRunner"),
        ("Ju", "Juniper77"),
        ("Salt Lake", "Salt & Pepper"),
    ],
)
def test_guesses(typed, name):
    found = match(typed)
    assert (found.seat.name, found.guess) == (name, True)


@pytest.mark.parametrize(
    "typed", ["No-lynch.", "to no elim", "no exe", "sleep", "No Elimination today", "no lynhc", "NL"]
)
def test_no_elimination(typed):
    assert match(typed).seat is NO_ELIMINATION


@pytest.mark.parametrize(
    "typed", ["", "?", "the weather", "the yard", "nobody", "anyone but Marigold", "deadline extension"]
)
def test_nobody(typed):
    assert match(typed)[:2] == (None, ())


@pytest.mark.parametrize(
    ("typed", "roster"),
    [
        ("hunter", ["hunter29", "huntergreen"]),
        ("fox", ["Foxglove", "RedFox"]),
        ("gold", ["Goldfinch", "Marigold"]),
        ("PI", ["Pike", "Parsnip"]),
        ("Pike or Wren", ["Pike", "Wren"]),
        ("Pike or Marigodl", ["Pike", "Marigold"]),
        ("Pike and Wren", ["Pike", "Wren"]),
        ("Pike/Wren", ["Pike", "Wren"]),
    ],
)
def test_two_candidates(typed, roster):
    found = match(typed, roster)
    assert (found.seat, [seat.name for seat in found.candidates]) == (None, roster)


def test_the_living_win_within_a_step_but_a_whole_name_decides():
    assert match("hunter", ["hunter29", "huntergreen"], dead=["hunter29"]).seat.name == "huntergreen"
    assert match("Pike", ["Pike", "Pikeman"], dead=["Pike"]).seat.name == "Pike"


def test_a_word_beats_the_inside_of_another_name_as_a_guess():
    found = match("Owl", ["TheOwl", "SnowyOwlet"])
    assert (found.seat.name, found.guess) == ("TheOwl", True)


def test_no_hidden_word_starts_at_a_last_letter():
    assert match("HF", ["Himself", "hayfork"]).seat.name == "hayfork"


def test_strict_matching_takes_no_guess():
    assert match("Quill", loosely=False).seat.name == "Quillfeather"
    assert match("Quilfether", loosely=False).seat is None


def test_refresh_takes_in_a_replacement():
    seat = Seat("Marigold")
    names = Names([seat, Seat("Pike")])
    seat.name, seat.former = "Wallaby", ["Marigold"]
    assert names.match("Wall", [seat]).seat is None
    names.refresh()
    assert names.match("Wall", [seat]).seat is names.match("Mari", [seat]).seat is seat


@pytest.mark.parametrize("frame", ["<b>Vote: {}</b>", '<span class="bbvote">VOTE: {}</span>', "##vote {}"])
@pytest.mark.parametrize(
    "name", ["[b]x[/b]", "{{ 7*7 }}", "???", "...", "-_-", "<i>", "IS", "Count Olaf", "Ωμέγα", "A or B"]
)
def test_odd_names_can_be_voted(frame, name):
    table = Table(players=[*FIVE, name]).dawn().post("Pike", frame.format(html.escape(name)))
    assert table.brief("vote", "target") == [(name,)]
    assert not table.log("flag")


def last_vote(table):
    return table.brief("vote", "post", "target", "guess")[-1]


@pytest.mark.parametrize(
    ("author", "body"),
    [
        ("Cinnabar", "<b>Vote: Trout (Pike)</b>"),
        ("Foxglove", "<b>Unvote: Trout</b>"),
        ("Pike", "You can call me Trout."),
        ("Pike", "We agree.<br>-Trout"),
    ],
)
def test_a_nickname_holds_from_the_post_that_ties_it(author, body):
    table = Table(players=[*FIVE, "Wren"]).dawn().vote("Pike", "Foxglove").vote("Pike", "Wren")
    table.post("Wren", "<b>Unvote</b>").post(author, body).vote("Trout", "Marigold")
    assert last_vote(table) == (5, "Pike", True)
    early = Table().dawn().vote("Trout", "Marigold").post(author, body)
    assert early.brief("flag", "post", "reason") == [(1, "names nobody")]


def test_unvoting_a_name_that_never_counted_ties_nothing():
    table = Table().dawn().vote("Pike", "Foxglove").vote("Trout", "Foxglove").post("Foxglove", "<b>Unvote: Trout</b>")
    assert table.vote("Trout", "Marigold").brief("flag", "post") == [(2,), (4,)]


def test_a_word_for_oneself():
    assert last_vote(Table().dawn().vote("myself", "Pike")) == (1, "Pike", False)


def test_a_seat_is_called_by_the_account_that_plays_it():
    table = Table(players=[*FIVE, "hunter29", "huntergreen"])
    table.text += 'accounts = ["Wren"]\n'
    assert last_vote(table.dawn().post("Wren", "Hello.").vote("hunter", "Pike")) == (2, "hunter29", True)


def test_a_guess_between_the_voter_and_another_means_the_other():
    table = Table(players=[*FIVE, "Bramble", "Brimble"]).dawn().vote("Brumble", "Bramble")
    assert last_vote(table) == (1, "Brimble", True)


def test_a_hammer_that_rests_on_a_guess_is_marked():
    table = Table().dawn().vote("Quilfether", "Pike").vote("Quill", "Foxglove", "Marigold")
    assert table.brief("majority", "target", "check") == [("Quillfeather", True)]
