import sys

from karl._cli import output, terminal
from karl._display.terminal import render


class Screen:
    def __init__(self, *, shows_all: bool) -> None:
        self.shows_all = shows_all
        self.report: object = None

    def show(self) -> None:
        colour = terminal.takes_colour(sys.stdout)
        output.write_styled(render(self.report, shows_all=self.shows_all, colour=colour))


def draw(screen: Screen, report: object) -> None:
    screen.report = report
