from karl._cli.views.screen import draw

__all__ = ["draw"]
