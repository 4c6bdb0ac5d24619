"""`sitr serve` as a process: what it connects to, and sharing it over TLS."""

import re
import socket
import ssl
import subprocess
import sys
import warnings
from pathlib import Path

import httpx
import pytest

from sitr.errors import InputError
from sitr.store import accounts
from sitr.ui.web.listening import Site
from tests.service.people import PASSWORD
from tests.ui.browsing import chromium_path, served
from tests.ui.calls import log_in

NAMESPACE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && "$@"', "sh"]
# strace stops a thread at every call until it makes a traced one. The second is each one's first.
TRACE = "strace -f --seccomp-bpf -qq -yy -e signal=none -e trace=connect,set_robust_list -o".split()
CONNECT = re.compile(r'connect\(\d+<(\w+).*?AF_INET.*?htons\((\d+)\).*?"([^"]+)"')
# To learn whether it has IPv6, Chromium asks the kernel for a route to here. It sends nothing.
ROUTE_CHECK = ("UDPv6", "443", "2001:4860:4860::8888")


def runs(*command):
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False


def test_a_whole_conversation_needs_only_loopback(real_model, real_embeddings, tmp_path):
    chromium_path()
    trace = tmp_path / "trace"
    sealing = [*NAMESPACE, *TRACE, trace]
    if not runs(*sealing, "true"):
        warnings.warn(
            "This system gives no network namespace, or lacks ip or strace. Only the proxies and "
            "Python's audit hook are watching for connections.",
            stacklevel=1,
        )
        sealing = []
    test = [sys.executable, "-m", "pytest", Path(__file__).with_name("sealed.py")]
    subprocess.run([*sealing, *test, f"--basetemp={tmp_path / 'inner'}"], check=True)
    if sealing:
        calls = [line for line in trace.read_text().splitlines() if "AF_INET" in line]
        aims = {CONNECT.search(call).groups() for call in calls} - {ROUTE_CHECK}
        # The server, and the listener that stands for elsewhere.
        assert [(kind, host) for kind, _, host in aims] == [("TCP", "127.0.0.1")] * 2


def test_accounts_log_in_over_tls(real_embeddings, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "tls.key"
    make = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=sitr"
    )
    named = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*make.split(), *named], check=True, capture_output=True)
    accounts.add("sara", PASSWORD)
    trust = ssl.create_default_context(cafile=certificate)
    options = ("--port", 0, "--certificate", certificate, "--tls-key", key, "--model", "none")
    with served(*options) as link:
        root = link.partition("/?")[0]
        with httpx.Client(base_url=root, verify=trust, trust_env=False, timeout=120) as client:
            assert 'type="password"' in client.get("/").text
            assert "Secure" in log_in(client, "sara").headers["set-cookie"]
            assert client.get("/config").json()["root"] == root and root.startswith("https://")


@pytest.mark.parametrize(
    ("fields", "has_accounts", "message"),
    [
        ({"host": "0.0.0.0"}, True, "only this machine"),
        ({"host": "0.0.0.0", "url": "https://a.example"}, True, "only this machine"),
        ({"host": "0.0.0.0", "url": "https://a.example", "certificate": __file__}, False, "only"),
        ({"url": "http://a.example"}, True, "https://NAME"),
        ({"url": "https://a.example/sitr"}, True, "no path"),
        ({"certificate": __file__}, True, "PEM"),
    ],
)
def test_an_unsafe_way_to_share_the_server_is_refused(fields, has_accounts, message):
    with pytest.raises(InputError, match=message):
        Site(**fields).check(has_accounts)


def test_a_port_that_is_taken_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        Site(port=taken.getsockname()[1]).listen()
