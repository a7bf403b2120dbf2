import pytest

from assistant.render.templating.posts import sandbox


def in_a_new_process(folder):
    return sandbox.__wrapped__(None, folder).get_template("sum.j2").render()


def test_a_compiled_template_is_kept_until_its_source_changes(tmp_path):
    (tmp_path / "sum.j2").write_text("{{ 1 + 1 }}")
    assert in_a_new_process(tmp_path) == "2"
    (kept,) = (tmp_path / "__pycache__").iterdir()
    written = kept.stat().st_mtime_ns
    assert (in_a_new_process(tmp_path), kept.stat().st_mtime_ns) == ("2", written)
    (tmp_path / "sum.j2").write_text("{{ 1 + 2 }}")
    assert in_a_new_process(tmp_path) == "3"


@pytest.mark.parametrize("length", [0, 20, 100])
def test_one_that_was_cut_short_is_compiled_again(tmp_path, length):
    (tmp_path / "sum.j2").write_text("{{ 1 + 1 }}")
    in_a_new_process(tmp_path)
    (kept,) = (tmp_path / "__pycache__").iterdir()
    kept.write_bytes(kept.read_bytes()[:length])
    assert in_a_new_process(tmp_path) == "2"


def test_none_need_be_kept(tmp_path):
    (tmp_path / "sum.j2").write_text("{{ 1 + 1 }}")
    (tmp_path / "__pycache__").touch()
    assert in_a_new_process(tmp_path) == "2"
