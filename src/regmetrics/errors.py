"""The error that a command reports as one sentence, with no traceback."""


class UserError(Exception):
    """The command cannot do its job; the message names the cause and the way forward."""
