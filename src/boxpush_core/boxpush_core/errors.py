"""The error that is the user's to fix."""


class UserError(Exception):
    """Its message is one line that names the cause and the fix; the command then exits 2."""
