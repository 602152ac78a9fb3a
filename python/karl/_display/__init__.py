"""Reports for people. `wording` makes a `document`, which `html` and `terminal` only lay out."""

from karl._display.html import fragment, page

__all__ = ["fragment", "page"]
