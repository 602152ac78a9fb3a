"""karl decides as the real control plane does, on scenarios that no recording holds."""

from itertools import islice

from support import recorder, scenarios
from support.recordings import mismatches

# The recordings have the seeds 31 to 37.
SEED = 1000


def test_scenarios_of_every_theme():
    with recorder.record(SEED) as endless:
        decisions = list(islice(endless, 120))
    assert {t for each in decisions for t in each["themes"]} == {"stateless", *scenarios.THEMES}
    assert mismatches(decisions) == {}
