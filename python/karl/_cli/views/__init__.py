"""Passes reports on to `karl._display.terminal`."""
