import pytest

from assistant.reading.html.markup import MAX_NESTING, MAX_POST_CHARACTERS, MAX_POST_TAGS, plain_lines
from assistant.reading.voting.commands import MAX_COMMANDS, read_commands

VOTE = "<b>Vote: Pike</b>"

SPOILERS = {
    "mafiascum box": '<div><div class="quotetitle"><b>Spoiler:</b></div><div class="quotecontent">'
    '<div style="display:none">{}</div></div></div>',
    "mafiascum inline": '<div style="display: inline; color:#000 !important; background:#000 !important">{}</div>',
    "xenforo box": '<div class="bbCodeSpoiler"><button>Spoiler</button><div>{}</div></div>',
    "xenforo inline": '<span class="bbCodeInlineSpoiler">{}</span>',
    "xenforo add-on": '<span class="bbc-spoiler">{}</span>',
    "discourse blur": '<div class="spoiler"><p>{}</p></div>',
    "discourse details": "<details><summary>Reads</summary><p>{}</p></details>",
    "typed": "[SPOILER=my plan]First this.<br>{}[/spoiler]",
}
NEVER_OWN = {
    "phpbb quote": "<blockquote><div><cite>Wren wrote:</cite>{}</div></blockquote>",
    "nested quote": "<blockquote><blockquote>Well?</blockquote>{}</blockquote>",
    "capital quote": "<BLOCKQUOTE>{}</BLOCKQUOTE>",
    "smf 2.0 quote": '<div class="quoteheader">Quote from: Wren</div><blockquote>{}</blockquote>',
    "xenforo quote": '<blockquote class="bbCodeBlock bbCodeBlock--quote"><div>Wren said:</div>{}</blockquote>',
    "vbulletin 4 quote": '<div class="bbcode_container"><div class="bbcode_quote">{}</div></div>',
    "vbulletin 3 quote": '<div><div class="smallfont">Quote:</div><table><tr><td class="alt2" style="border:1px inset">'
    "<div>Originally Posted by <strong>Wren</strong></div>{}</td></tr></table></div>",
    "discourse quote": '<aside class="quote"><div class="title">Wren:</div><blockquote><p>{}</p></blockquote></aside>',
    "phpbb code": '<div class="codebox"><p>Code: Select all</p><pre><code>{}</code></pre></div>',
    "smf code": '<div class="codeheader">Code</div><code class="bbc_code">{}</code>',
    "xenforo code": '<div class="bbCodeBlock bbCodeBlock--code"><div>Code:</div><pre>{}</pre></div>',
    "vbulletin code": '<div class="bbcode_description">Code:</div><pre class="bbcode_code">{}</pre>',
    "struck": "<del>{}</del>",
    "struck by style": '<div style="display:inline-flex;text-decoration:line-through">{}</div>',
    "struck on discourse": '<span class="bbcode-s">{}</span>',
    "struck as typed": "[s]{}[/s]",
    "code as typed": "[code]{}[/code]",
    "signature": '<aside class="message-signature">{}</aside>',
    "comment": "<!-- {} -->",
}


@pytest.mark.parametrize("frame", (NEVER_OWN | SPOILERS).values(), ids=NEVER_OWN | SPOILERS)
def test_framed_text_never_acts_and_what_follows_does(frame):
    html = frame.format(VOTE) + "<br><b>Vote: Wren</b>"
    assert [(command.name, command.doubt) for command in read_commands(html)] == [("Wren", None)]
    assert plain_lines(html) == ["Vote: Wren"]


@pytest.mark.parametrize("frame", SPOILERS.values(), ids=SPOILERS)
def test_spoilers_are_kept_when_asked_for(frame):
    assert "Vote: Pike" in plain_lines(frame.format(VOTE), spoilers=True)


@pytest.mark.parametrize("frame", NEVER_OWN.values(), ids=NEVER_OWN)
def test_asking_for_spoilers_gives_nothing_else(frame):
    assert plain_lines(frame.format(VOTE), spoilers=True) == []


def test_lines_break_where_a_browser_breaks_them():
    html = (
        'a\n b<div style="display:inline;color:red">c</div>&nbsp; d&amp;<br>\n<br>e\u200bf<ul><li>g<li>h</ul>'
        "<fieldset><legend>i</legend>j</fieldset><table><tr><td>k</td><td>l</td></tr></table>1 < 2"
    )
    assert plain_lines(html) == ["a bc d&", "ef", "g", "h", "i", "j", "k | l", "1 < 2"]


def test_a_tag_escaped_by_our_drafts_is_text():
    assert plain_lines("[\u200bs]x[\u200b/s]") == ["[s]x[/s]"]


@pytest.mark.parametrize(
    "html",
    [
        VOTE + "x" * MAX_POST_CHARACTERS,
        VOTE + "<br>" * MAX_POST_TAGS,
        VOTE + "<i>" * (MAX_NESTING + 1),
        VOTE + "[s]" * MAX_POST_TAGS,
        "<b>Vote: A</b><br><b>Vote: B</b><br>" * MAX_COMMANDS,
    ],
    ids=["length", "tags", "nesting", "typed tags", "commands"],
)
def test_a_monstrous_post_is_one_doubt(html):
    assert [command.doubt for command in read_commands(html)] == ["too-large"]


def test_a_post_at_the_limits_is_read():
    html = "<i>" * (MAX_NESTING - 1) + VOTE
    assert [command.name for command in read_commands(html.ljust(MAX_POST_CHARACTERS))] == ["Pike"]
    assert plain_lines(html.ljust(MAX_POST_CHARACTERS + 1)) == []
