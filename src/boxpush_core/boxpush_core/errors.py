"""The errors that are the user's to fix."""


class UserError(Exception):
    """Its message is one line that names the cause and the fix; the command then exits 2."""


class NoDemonstration(UserError):
    """A bag in which no choice of topics would find a person driving with a camera."""
