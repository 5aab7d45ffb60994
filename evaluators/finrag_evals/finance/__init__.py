"""The one finance vocabulary that the parser, the router, the reader and the checker share."""
