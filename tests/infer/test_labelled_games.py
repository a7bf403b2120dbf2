"""Adoption of other people's games, from their posts alone."""

from dataclasses import replace

from assistant.game import count, open_game
from assistant.game.adopting import work_out
from assistant.gamefile.load import loads
from assistant.infer.findings import CannotTell
from benchmarks.adoption import labelled_games, score


def test_a_sample_of_real_games_is_adopted_as_well_as_before(shared):
    figures = score(labelled_games(shared / "real-games")[2::20], cuts=1)
    assert (figures["games"], figures["games_refused"], figures["skipped_events"]) == (10, 0, 0)
    assert figures["moderator_found_pct"] == 100
    assert figures["seats_right_pct"] == 100
    assert figures["day_starts_right_pct"] >= 95
    assert figures["counts_equal_pct"] >= 80
    assert figures["cuts_misframed_and_sure_pct"] == 0


def test_the_invented_games_get_their_own_count_or_a_warning(shared):
    listed = 0
    for path in sorted((shared / "cases").glob("*/game.toml")):
        game = open_game(path)
        try:
            adoption = work_out(game.thread)
        except CannotTell:
            continue
        ours = replace(game, file=loads(adoption.text, path.parent.name))
        assert not [entry for entry in ours.state.log if entry.type == "refused"], path
        assert adoption.doubts or count(ours).text == count(game).text, path
        if "Players" in game.thread.posts[0].html:
            listed += 1
            assert (ours.file.setup, ours.file.moderators) == (game.file.setup, game.file.moderators), path
            assert [p.name for p in ours.file.players] == [p.name for p in game.file.players], path
    assert listed > 60
