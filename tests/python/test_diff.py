"""`--diff` on long texts."""

import re
from random import Random

import pytest

from karl._cli.diff import unified


def applied(old, diff):
    """Checks each line of context, and each count."""
    new, done = [], 0
    for hunk in re.split(rb"^@@ ", diff, flags=re.MULTILINE)[1:]:
        heading, *lines = hunk.splitlines(keepends=True)
        start, count, new_start, new_count = map(int, re.findall(rb"\d+", heading))
        new += old[done : start - (count > 0)]
        done = start - (count > 0) + count
        assert old[done - count : done] == [line[1:] for line in lines if line[:1] != b"+"]
        assert len(new) == new_start - (new_count > 0)
        new += [line[1:] for line in lines if line[:1] != b"-"]
    return new + old[done:]


@pytest.mark.parametrize("variety", [2, 300, 10**6])
def test_the_diff_leads_from_the_old_text_to_the_new(variety):
    random = Random(variety)
    for _ in range(20):
        old = [b"%d\n" % random.randrange(variety) for _ in range(random.randrange(1000))]
        new = old.copy()
        for _ in range(random.randrange(30)):
            at, source = random.randint(0, len(new)), random.randint(0, len(old))
            new[at : at + random.randrange(4)] = old[source : source + random.randrange(4)]
        assert applied(old, unified("a", b"".join(old), b"".join(new))) == new


def test_scattered_changes_show_alone():
    old = [b"- key: k%d\n  operator: Exists\n" % number for number in range(1000)]
    new = [entry for number, entry in enumerate(old) if number % 10 != 5]
    marks = [line[:1] for line in unified("a", b"".join(old), b"".join(new)).splitlines()[2:]]
    assert [marks.count(mark) for mark in (b"@", b"-", b"+")] == [100, 200, 0]


@pytest.mark.parametrize("name", [b"same", b"web-%(number)d"])
def test_the_same_edit_in_each_of_many_documents_shows_alone(name):
    document = b"---\nkind: Pod\nname: " + name + b"\ntolerations:\n- key: a\n  operator: Exists\n"
    old = [document % {b"number": number} for number in range(5000)]
    new = [each + b"- key: b\n  operator: Exists\n" for each in old]
    marks = [line[:1] for line in unified("a", b"".join(old), b"".join(new)).splitlines()[2:]]
    assert [marks.count(mark) for mark in (b"-", b"+")] == [0, 10_000]
