"""The failures that finrag expects. Each message is one line that names the cause and, if it can, the cure."""


class FinragError(Exception):
    """The run broke. The command line prints the message and exits with `exit_code`."""

    exit_code = 3


class InputError(FinragError):
    """The user's input, file or setting cannot be used."""

    exit_code = 2


class ServiceError(FinragError):
    """Postgres, Phoenix, a model or EDGAR is down or refused a request."""
