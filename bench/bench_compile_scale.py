"""Whether time and memory grow in step with the number of rules."""

from bench.measure import cost_in_fresh_process, heading, report_cost

KINDS = {
    "pod rules": "PREFER pods(app=web-{0}, has ready) on zone weight=10",
    "hard node rules": "REQUIRE nodes(key-{0} in [a,b])",
    "soft node rules": "REPEL nodes(key-{0}=a, pool=b) weight=10",
    "SELECT": "SELECT nodes(key-{0}=a)",
    "SPREAD": "SPREAD pods(app=web) on example.com/key-{0}",
    "TOLERATE": "TOLERATE taints(key-{0}=a:NoSchedule)",
}


def cost(rule: str, count: int) -> tuple[float, int]:
    setup = f"import karl; text = ';'.join(map({rule!r}.format, range({count})))"
    return cost_in_fresh_process(setup, "karl.to_json(text)", rounds=5)


def main() -> None:
    heading("to_json of 10,000 rules, and of 1,000 (linear is 10x)")
    for kind, rule in KINDS.items():
        (time, size), (small_time, small_size) = cost(rule, 10_000), cost(rule, 1_000)
        name = f"{kind}: {size / 1e6:.1f} MB, {size / small_size:.1f}x the memory"
        report_cost(name, time, small_time)
