"""The `finrag` command. Each command's module only parses, calls and prints."""

from finrag.cli.app import main

__all__ = ["main"]
