"""The one exception that is shown to users as a line, without a traceback."""


class GaitError(Exception):
    """Something that the user can put right; the message says what."""
