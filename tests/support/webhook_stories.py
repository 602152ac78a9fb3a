"""Workloads that kubectl writes to a real API server, which calls the webhook."""

import base64
import copy
import json

import yaml

import karl

from . import nginx
from .control_plane import HOST
from .reviews import as_first_release, deployment, workload

MANIFESTS = list(yaml.safe_load_all((nginx.EXAMPLES / "webhook.yaml").read_text()))
GPU = "TOLERATE taints(gpu)"
KINDS = ["Deployment", "DaemonSet", "StatefulSet"]
# The flags of each way to write a manifest.
WAYS = {
    "apply": ["apply"],
    "server-side": ["apply", "--server-side", "--force-conflicts"],
    "replace": ["replace"],
}


def register(kube, server):
    """The example's registration. The user "first-release" is not sent to the webhook."""
    registration = copy.deepcopy(MANIFESTS[-1])
    registration["webhooks"][0]["clientConfig"] = {
        "url": f"https://{HOST}:{server.port}/karl",
        "caBundle": base64.b64encode(server.certificate.read_bytes()).decode(),
    }
    registration["webhooks"][0]["matchConditions"].append(
        {"name": "upgraded", "expression": "request.userInfo.username != 'first-release'"}
    )
    kube.kubectl("apply", "-f-", stdin=json.dumps(registration)).check_returncode()
    path = "/apis/apps/v1/namespaces/default/deployments?dryRun=All"
    kube.wait_for(
        lambda: kube.request("POST", path, deployment("x")).status == 422,
        "the webhook to be called",
    )


class Story:
    """One workload, in a namespace of its own. Its manifest has a toleration by hand."""

    def __init__(self, kube, kind, way="apply"):
        self.kube, self.kind, self.way = kube, kind, way
        self.replicas, self.warnings = 1, ""
        self.namespace = kube.create_namespace()
        self.apps = f"/apis/apps/v1/namespaces/{self.namespace}"
        self.path = f"{self.apps}/{kind.lower()}s/web"

    def manifest(self, rules, by_hand=GPU):
        manifest = workload(self.kind, rules, **karl.compile(by_hand))
        if "replicas" in manifest["spec"]:
            manifest["spec"]["replicas"] = self.replicas
        return manifest

    def run(self, *arguments, stdin=""):
        """Gives the pod template, once the controller has made a revision of it."""
        done = self.kube.kubectl("-n", self.namespace, *arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        self.warnings = done.stderr

        def observed():
            stored = self.kube.expect("GET", self.path)
            is_seen = stored["status"].get("observedGeneration") == stored["metadata"]["generation"]
            return is_seen and stored["spec"]["template"]

        return self.kube.wait_for(observed, "the controller")

    def is_new(self):
        return self.kube.request("GET", self.path).status == 404

    def write(self, rules, by_hand=GPU):
        command = ["create"] if self.way == "replace" and self.is_new() else WAYS[self.way]
        return self.run(*command, "-f-", stdin=json.dumps(self.manifest(rules, by_hand)))

    def write_with_first_release(self, rules):
        collection = self.path.removesuffix("/web")
        verb, path = ("create", collection) if self.is_new() else ("replace", self.path)
        command = [verb, "--raw", path, "-f-"]
        past_the_webhook = ["--as=first-release", "--as-group=system:masters"]
        stored = as_first_release(self.manifest(rules))
        return self.run(*command, *past_the_webhook, stdin=json.dumps(stored))

    def undo(self, *flags):
        return self.run("rollout", "undo", f"{self.kind}/web", *flags)

    def annotate(self, change):
        return self.run("annotate", "--overwrite", f"{self.kind}/web", change)


def rules_in(template):
    return {str(rule) for rule in karl.decompile(template)}
