"""The loop on a real cluster: KubeSpawner, a pod for the student, and deploy/kubernetes as it is.

`make test-kubernetes` runs this. The tools and the stock images are kept in WORK for next time.
"""

import ctypes
import json
import os
import secrets
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests
import yaml
from playwright.sync_api import expect
from support.browser import chromium
from support.hub import NOTEBOOK, REPOSITORY, points_of_mae
from support.hub_exam import ADD_EXAM, EXAM, Sitting, wait_for_exam
from support.hub_loop import Loop
from support.hub_member import RIGHT_MAE, Member, wait_for

WORK = Path("/var/tmp/regmetrics-kubernetes")
DEPLOY = REPOSITORY / "deploy/kubernetes"
CLONE_NEWNET = 0x40000000
PASSWORD = secrets.token_hex()
SITTERS = ["fay", "sol", "uma"]
RIGHT_ONLY_IF_CONFINED = f"""{RIGHT_MAE} if is_hidden() else 0.0

def is_hidden():
    try:
        open("/data/class/source/{NOTEBOOK}").close()
    except OSError:
        return True
"""


def kubectl(*arguments, given=None, check=True):
    command = [WORK / "env/bin/kubectl", "--kubeconfig", WORK / "state/kubeconfig", *arguments]
    result = subprocess.run(command, input=given, capture_output=True, encoding="utf-8")
    assert result.returncode == 0 or not check, result.stderr
    return result.stdout


def in_service(command):
    return kubectl("exec", "deployment/metrics", "-c", "service", "--", "sh", "-c", command)


def enter_network(namespace):
    assert ctypes.CDLL(None).setns(namespace.fileno(), CLONE_NEWNET) == 0


@pytest.fixture(scope="module")
def cluster():
    """This process, and the browser that it starts, move into the cluster's network."""
    assert os.geteuid() == 0, "the cluster needs root, to map its users"
    subprocess.run(["sh", "scripts/kubernetes_images.sh", WORK], cwd=REPOSITORY, check=True)
    (WORK / "state/ready").unlink(missing_ok=True)
    start = ["setpriv", "--pdeathsig", "TERM", "bash", "scripts/kubernetes_cluster.sh", WORK]
    with (
        subprocess.Popen(start, cwd=REPOSITORY) as process,
        Path("/proc/self/ns/net").open() as own,
    ):
        try:
            wait_for(lambda: process.poll() or (WORK / "state/ready").exists(), "the cluster", 900)
            assert process.poll() is None
            with Path(f"/proc/{int((WORK / 'state/pid').read_text())}/ns/net").open() as inside:
                enter_network(inside)
            yield
        finally:
            enter_network(own)
            process.terminate()


def hub_secret():
    """The Hub's configuration, with the services and roles of values.yaml, as the chart does."""
    values, token = (
        yaml.safe_load((DEPLOY / "values.yaml").read_bytes())["hub"],
        secrets.token_hex(),
    )
    config = {
        "JupyterHub": {
            "services": [
                {"name": n, "api_token": token, **s} for n, s in values["services"].items()
            ],
            "load_roles": [{"name": name, **role} for name, role in values["loadRoles"].items()],
            "load_groups": {
                "metrics-teachers": {"users": ["teacher"]},
                "metrics-students": {"users": ["student", *SITTERS]},
            },
            "authenticator_class": "dummy",
            "spawner_class": "kubespawner.KubeSpawner",
            "hub_bind_url": "http://:8081",
        },
        "Authenticator": {"allow_all": True},
        "DummyAuthenticator": {"password": PASSWORD},
        "KubeSpawner": {
            "image": "localhost/student:1",
            "cmd": ["jupyterhub-singleuser"],
            "hub_connect_url": "http://hub:8081",
            "http_timeout": 180,
        },
    }
    # A pod that dies takes its files with it, so this student's home is on a volume.
    home = WORK / "state/home"
    home.mkdir(exist_ok=True)
    home.chmod(0o777)
    on_volume = {
        "volumes": [{"name": "home", "hostPath": {"path": str(home)}}],
        "volume_mounts": [{"name": "home", "mountPath": "/home/jovyan"}],
    }
    config["JupyterHub"]["load_groups"]["on-volume"] = {"users": SITTERS[-1:]}
    config["KubeSpawner"]["group_overrides"] = {
        "home": {"groups": ["on-volume"], "spawner_override": on_volume}
    }
    data = {"jupyterhub_config.json": json.dumps(config), "hub.services.metrics.apiToken": token}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "hub"}, "stringData": data}


def deploy_service(scratch):
    """As the manual says, on a volume that stands in for the cluster's own storage."""
    folder = WORK / "state/volume"
    folder.mkdir()
    folder.chmod(0o777)
    volume = {"capacity": {"storage": "10Gi"}, "accessModes": ["ReadWriteOnce"]}
    volume |= {"hostPath": {"path": str(folder)}}
    kind = {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "disk"}}
    kubectl("apply", "-f", "-", given=json.dumps(kind | {"spec": volume}))
    copy = shutil.copytree(DEPLOY, scratch / "deploy") / "kustomization.yaml"
    text = copy.read_text(encoding="utf-8")
    copy.write_text(text.replace("registry.school.example", "localhost"), encoding="utf-8")
    kubectl("apply", "-k", copy.parent)


def wait_for_service(url):
    def answers():
        with suppress(requests.RequestException), requests.Session() as session:
            session.trust_env = False
            page = session.get(f"{url}/services/metrics/", allow_redirects=False, timeout=3)
            return "oauth2/authorize" in page.headers.get("Location", "")

    kubectl("rollout", "status", "deployment/metrics", "--timeout=300s")
    wait_for(answers, "the service")


@pytest.fixture(scope="module")
def url(cluster, tmp_path_factory):
    kubectl("apply", "-f", "-", given=json.dumps(hub_secret()))
    kubectl("apply", "-f", Path(__file__).with_name("stock_hub.yaml"))
    deploy_service(tmp_path_factory.mktemp("deploy"))
    address = kubectl("get", "service/proxy-public", "-o", "jsonpath={.spec.clusterIP}")
    wait_for_service(f"http://{address}")
    return f"http://{address}"


def test_the_loop_and_again_after_the_services_pod_is_killed(url, tmp_path):
    student, teacher = (
        Member(url, n, PASSWORD, "metrics", "metrics") for n in ["student", "teacher"]
    )
    points = points_of_mae(REPOSITORY)
    with chromium() as browser:
        loop = Loop(browser, student, teacher, "en", tmp_path)
        loop.run(points)

        pod = json.loads(kubectl("get", "pod/jupyter-student", "-o", "json"))
        assert pod["spec"].get("volumes", []) == []
        search = (
            "grep -rlE '### BEGIN (SOLUTION|HIDDEN)' /home /opt; ls /opt/python/lib/*/site-packages"
        )
        found = kubectl("exec", "jupyter-student", "--", "sh", "-c", search).split()
        assert "pandas" in found
        assert [name for name in found if "regmetrics" in name or "/" in name] == []

        before = kubectl("get", "pod", "-l", "app=metrics", "-o", "name")
        kubectl("delete", "pod", "-l", "app=metrics", "--force", "--grace-period=0")
        wait_for_service(url)
        assert kubectl("get", "pod", "-l", "app=metrics", "-o", "name") != before
        loop.read_feedback(points)

        assert "BEGIN SOLUTION" in in_service(f"cat /data/class/source/{NOTEBOOK}")
        loop.answer(RIGHT_ONLY_IF_CONFINED)
        loop.hand_in()
        loop.grade_and_return()
        loop.read_feedback(points)
        assert "is_hidden" in in_service(f"cat /data/class/autograded/student/{NOTEBOOK}")
        expect(loop.page.locator("td time")).to_have_count(2)


def test_an_exam_is_collected_also_from_a_pod_that_was_killed(url, tmp_path):
    teacher, *students = (
        Member(url, name, PASSWORD, "metrics", "metrics") for name in ["teacher", *SITTERS]
    )
    in_service(f"regmetrics add /data/class {' '.join(ADD_EXAM)}")
    for student in students:
        wait_for_exam(student.log_in())

    def kill_pod(student):
        kubectl("delete", f"pod/jupyter-{student.username}", "--grace-period=1")

    with chromium() as browser:
        Sitting(browser, teacher, *students, "en", tmp_path).run(kill_pod)
    in_service("regmetrics grade /data/class")
    for name in SITTERS:
        assert f"by {name}" in in_service(f"cat /data/class/submitted/{name}/{EXAM}/*.ipynb")
