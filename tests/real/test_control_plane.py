"""The harness itself: the other programs start, reach the API server and do their work."""

import karl


def test_a_deployment_lands_on_the_node_that_its_rule_names(kube, namespace):
    room = {"allocatable": {"pods": "10"}}
    for name in ("harness-1", "harness-2"):
        kube.expect("POST", "/api/v1/nodes", {"metadata": {"name": name}, "status": room})
    labels = {"app": "web"}
    spec = {"containers": [{"name": "main", "image": "none"}]}
    spec |= karl.compile("REQUIRE nodes(@name=harness-2)")
    template = {"metadata": {"labels": labels}, "spec": spec}
    deployment = {
        "metadata": {"name": "web"},
        "spec": {"replicas": 3, "selector": {"matchLabels": labels}, "template": template},
    }
    kube.expect("POST", f"/apis/apps/v1/namespaces/{namespace}/deployments", deployment)

    def placed():
        pods = kube.expect("GET", f"/api/v1/namespaces/{namespace}/pods")["items"]
        return [pod["spec"]["nodeName"] for pod in pods if "nodeName" in pod["spec"]]

    try:
        kube.start_controller_manager()
        kube.start_scheduler(verbosity=4)
        kube.wait_for(lambda: len(placed()) == 3, "three pods to be placed")
        assert placed() == ["harness-2"] * 3
        assert "harness-2" in kube.log("kube-scheduler")
    finally:
        kube.stop_scheduler()
        kube.stop_controller_manager()
        kube.expect("DELETE", "/api/v1/nodes")


def test_kubectl_reaches_the_server(kube, namespace):
    assert f"namespace/{namespace}\n" in kube.kubectl("get", "namespaces", "-o", "name").stdout
