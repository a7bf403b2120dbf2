import gc
import pkgutil
import re
from importlib import import_module

import assistant
from assistant.model.plumbing.patterns import detector, regex


def test_a_pattern_keeps_its_flags():
    assert regex("vote", re.IGNORECASE).findall("VOTE, vote") == ["VOTE", "vote"]


def test_every_pattern_compiles_although_none_does_on_import():
    for module in pkgutil.walk_packages(assistant.__path__, "assistant."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    kind = type(regex(""))
    patterns = [each for each in gc.get_objects() if type(each) is kind]
    assert len(patterns) > 100
    assert all(each.groups >= 0 for each in patterns)


def test_a_detector_searches_the_whole_text():
    holds = detector("(?:^|[^a-z])vote")
    assert list(map(holds, ["vote", "so\nvote it", "devote", ""])) == [True, True, False, False]
