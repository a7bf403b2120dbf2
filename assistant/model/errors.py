"""The failures that a user can cure. Each message names the file or address, the place and the cure."""


class MafiamodError(Exception):
    """Shown to the user as it is, with no traceback."""

    exit_code = 1


class InputError(MafiamodError):
    """The game file, a template or the arguments are wrong."""

    exit_code = 2


class IllegalRuling(InputError):
    """A ruling is well formed, but the rules forbid it at that point. The message says what would be legal."""


class ThreadError(MafiamodError):
    """The thread could not be read."""


class StorageError(MafiamodError):
    """A file of ours could not be read or written: a full disk, a damaged store, no permission."""
