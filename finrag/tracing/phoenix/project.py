"""Requests about one Phoenix project."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from finrag.errors import InputError
from finrag.tracing.phoenix.connection import Connection, NotFoundError

_PROJECT_ID = "query ($name: String!) { project: getProjectByName(name: $name) { id } }"
_PROJECTS_SHOWN = 10


class NoProjectError(InputError):
    """Phoenix makes a project when it stores its first span, so this may pass."""


class Project:
    def __init__(self, connection: Connection, name: str) -> None:
        self.connection = connection
        self.name = name

    def identifier(self) -> str:
        """What stands for the project in a REST path. Some names cannot, even when quoted."""
        if not set(self.name) & set("/?#") and self.name.strip("."):
            return quote(self.name, safe="")
        return self.require()

    def path(self, rest: str) -> str:
        """The REST path of something in the project."""
        return f"/v1/projects/{self.identifier()}/{rest}"

    @contextmanager
    def expected(self) -> Iterator[None]:
        """Take a 404 to mean that Phoenix has no such project."""
        try:
            yield
        except NotFoundError as error:
            raise self._missing() from error

    def require(self) -> str:
        """Phoenix's own id for the project, which must exist. The client cannot look up a name that has a slash."""
        if project := self.connection.graphql(_PROJECT_ID, name=self.name)["project"]:
            return str(project["id"])
        raise self._missing()

    def pages(self, rest: str, cursor: str | None = None, **parameters: Any) -> Iterator[list[dict[str, Any]]]:
        """Every page of a listing. Parameters that are None are left out."""
        path = self.path(rest)
        while True:
            given = {name: value for name, value in (parameters | {"cursor": cursor}).items() if value is not None}
            with self.expected():
                page = self.connection.json("GET", path, params=given)
            yield page["data"]
            if not (cursor := page["next_cursor"]):
                return

    def _missing(self) -> NoProjectError:
        with self.connection.client() as client:
            listed = [project["name"] for project in client.projects.list()]
        names = ", ".join(listed[:_PROJECTS_SHOWN]) + ", ..." * (len(listed) > _PROJECTS_SHOWN)
        return NoProjectError(f"Phoenix at {self.connection.url} has no project {self.name!r}. It has: {names}.")
