"""Where Postgres and Phoenix are: the user's own servers if the settings name them, else embedded ones."""

from finrag.services.control import Status, database_url, down, phoenix_url, status, up

__all__ = ["Status", "database_url", "down", "phoenix_url", "status", "up"]
