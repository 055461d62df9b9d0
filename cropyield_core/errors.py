"""Failures that a user can act on."""


class CropyieldError(Exception):
    """Its message names the cause, and is shown to the user as it stands."""
