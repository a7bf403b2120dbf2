import subprocess
import sys

from assistant.model.plumbing.importing import importing_later


def test_a_module_is_imported_when_it_is_first_used(tmp_path, monkeypatch):
    (tmp_path / "seldom_used.py").write_text("ANSWER = 42")
    monkeypatch.syspath_prepend(tmp_path)
    with importing_later("seldom_used"):
        import seldom_used
    assert "seldom_used" not in sys.modules
    assert seldom_used.ANSWER == 42
    assert sys.modules.pop("seldom_used").ANSWER == 42


def test_a_module_that_is_already_imported_is_left_alone():
    with importing_later("subprocess"):
        assert sys.modules["subprocess"] is subprocess
    assert sys.modules["subprocess"] is subprocess


def test_beautiful_soup_is_whole_after_a_file_was_decoded():
    script = (
        "from assistant.model.text import decode; decode(b'x'); import bs4, requests;"
        "print(bs4.BeautifulSoup('<p id=a>Pike', 'lxml').select_one('p#a').text,"
        " bs4.UnicodeDammit(b'Wren').unicode_markup)"
    )
    assert subprocess.check_output([sys.executable, "-W", "error", "-c", script], text=True).split() == ["Pike", "Wren"]
