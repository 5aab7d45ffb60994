"""Where to search: the issuer, then the period and form, then the statement or section."""

from finrag.engine.routing.issuers import IssuerMention
from finrag.engine.routing.route import Route
from finrag.engine.routing.router import Router

__all__ = ["IssuerMention", "Route", "Router"]
