"""The running pods whose hard rules no longer hold."""

from collections.abc import Iterable

from karl._display.document import Block, Fields, Headline, Item, Items, Mark, NodeMap, Styled
from karl._display.overview import Overview
from karl._display.phrases import counted, full_name
from karl._display.wording import parts

_BREAKING = Mark("! ", "breaks a rule")


def describe(report: Fields, cluster: Overview) -> Iterable[Block]:
    if pods := report["pods"]:
        yield Headline(False, f"{counted(len(pods), 'running pod')} in breach of a hard rule")
    else:
        yield Headline(True, "No running pod breaks a hard rule")
    yield NodeMap(cluster, {_BREAKING: pods}, only_illustrates=True)
    yield Items(list(map(_breach, pods)))


def _breach(pod: Fields) -> Item:
    seconds = pod["evicted_after"]
    if seconds is None:
        fate = "leaves it running"
    elif seconds > 0:
        fate = f"evicts it after {counted(seconds, 'second')}"
    else:
        is_tainted = any(each["plugin"] == "TaintToleration" for each in pod["reasons"])
        fate = "evicts it at once" if is_tainted else "deletes it, for its DaemonSet"
    return Item(
        "bad",
        [Styled(full_name(pod), "bad"), f" on {pod['node']}: Kubernetes {fate}"],
        [[each["rule"] and [parts.cause(each), ": "], each["detail"]] for each in pod["reasons"]],
    )


def tabulate(report: Fields, cluster: Overview) -> parts.Frame:
    pods = parts.with_requests(report["pods"], cluster)
    rows = [{**pod, **reason} for pod in pods for reason in pod["reasons"]]
    return (*parts.POD_COLUMNS, "evicted_after", *parts.REASON_COLUMNS, "requests"), rows
