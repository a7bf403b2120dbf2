"""Regular expressions that are compiled when first used. A short command needs few of the hundreds that there are."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each method, which is then found on the object itself."""
        vars(self)[name] = found = getattr(re.compile(self.pattern, self._flags), name)
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Use the result's own methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
