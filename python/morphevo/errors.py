"""Exceptions and warnings, whose messages are the command line's."""


class Error(Exception):
    """The base of morphevo's exceptions."""


class InputError(Error, ValueError):
    """A bad argument, setting or file. The command line exits with 2 for these."""


class WorkError(Error, RuntimeError):
    """Work that could not be done, such as a write to a full disk."""


class InputWarning(UserWarning):
    """Something odd but usable in a robot or in the settings."""
