"""Seeded scenarios to put to a real control plane: a small cluster, and a few pods for it.

A theme is a function that adds to a scenario. None leaves anything to the scheduler's dice or to
the order of a Go map, so that one recorded answer is the only right one.
"""

from collections.abc import Iterator
from itertools import count
from random import Random

from . import admission, priority, profiles, releases, resizes, stateless, storage
from .scenario import Scenario

# In the order in which they are applied.
THEMES = {
    "priority": priority.add,
    "storage": storage.add,
    "resizes": resizes.add,
    "admission": admission.add,
    "profiles": profiles.add,
    "releases": releases.add,
}
_TURNS = ("stateless", *THEMES, "storage", "priority", "admission")


def draw(seed: int, minor: int) -> Iterator[Scenario]:
    """Scenarios for Kubernetes 1.`minor`, without end. The themes lead in turn."""
    for index in count():
        dice = Random(f"{seed}/{index}")
        leader = _TURNS[index % len(_TURNS)]
        others = [] if leader == "stateless" else [t for t in THEMES if dice.random() < 0.12]
        themes = [theme for theme in THEMES if theme == leader or theme in others]
        scenario = Scenario(f"{seed}-{index}", dice, minor, themes or [leader])
        stateless.add(scenario)
        for theme in themes:
            THEMES[theme](scenario)
        yield scenario
