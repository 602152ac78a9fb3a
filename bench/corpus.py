"""The rules that the compile benchmarks share. No two are the same."""

import random

KEYS = ["app", "tier", "role", "component", "env", "team", "app.kubernetes.io/name"]
WORDS = ["web", "database", "cache", "api", "worker", "frontend", "ingest", "search"]
TOPOLOGIES = ["node", "node", "zone", "zone", "region", "rack"]


def affinity_rules(count: int) -> list[str]:
    """Pod rules of every verb, and one node rule in five, with one to three selectors."""
    pick = random.Random(1)

    def selector(key: str, serial: int) -> str:
        word, other = pick.sample(WORDS, 2)
        forms = [f"{key}={word}-{serial}"] * 5 + [f"{key} in [{word},{other}-{serial}]"] * 2
        return pick.choice([*forms, f"{key} not in [{word}-{serial}]", f"has {key}-{serial}"])

    def rule(serial: int) -> str:
        keys = pick.sample(KEYS, pick.choice([1, 1, 1, 1, 2, 2, 3]))
        selectors = ", ".join(selector(key, serial) for key in keys)
        verb = pick.choice(["REQUIRE", "PREFER", "AVOID", "REPEL"])
        weight = f" weight={pick.randint(1, 100)}" if verb in ("PREFER", "REPEL") else ""
        if serial % 5 == 0:
            return f"{verb} nodes({selectors}){weight}"
        return f"{verb} pods({selectors}) on {pick.choice(TOPOLOGIES)}{weight}"

    return [rule(serial) for serial in range(count)]
