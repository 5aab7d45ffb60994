"""Where Postgres and Phoenix are: the user's own servers if the settings name them, else embedded ones."""

from finrag.services.control import ServiceStatus, database_url, down, phoenix_url, status, up

__all__ = ["ServiceStatus", "database_url", "down", "phoenix_url", "status", "up"]
