"""One small file for each forum engine. Adding one is a file and a line here."""

from assistant.forums.engines import discourse, phpbb, smf, vbulletin, xenforo
from assistant.forums.page import Engine

ENGINES: dict[str, Engine] = {
    engine.name: engine for engine in (discourse.ENGINE, smf.ENGINE, xenforo.ENGINE, vbulletin.ENGINE, phpbb.ENGINE)
}


def engine_named(name: str) -> Engine | None:
    """MafiaScum is phpBB with markup of its own."""
    return ENGINES.get("phpbb" if name == "mafiascum" else name)
