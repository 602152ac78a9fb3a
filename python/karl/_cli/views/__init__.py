"""Reports as tables for a person. Only this package imports `rich`, which is slow to load."""
