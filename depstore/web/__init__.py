"""A local, read-only web page on a store."""

from depstore.errors import needs_extra

with needs_extra("web", "The web page"):
    from depstore.web._app import create_app
    from depstore.web._serving import serve

__all__ = ["create_app", "serve"]
