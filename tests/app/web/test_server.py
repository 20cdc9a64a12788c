import http.client
import json
import re
import uuid
from contextlib import ExitStack

import pytest

from support.web import server


@pytest.fixture(scope="module")
def host():
    with server("--game", "3x3+wild") as (address, _):
        yield address.split("/")[2]


def talk(host, module, origin=None, tab=None):
    connect = module("websockets.sync.client").connect
    return connect(
        f"ws://{host}/talk?tab={tab or uuid.uuid4().hex}",
        origin=origin or f"http://{host}",
        proxy=None,
    )


def test_hosts_and_paths(host):
    def status(path, name=host):
        connection = http.client.HTTPConnection(host)
        connection.request("GET", path, headers={"Host": name})
        return connection.getresponse().status

    assert status("/") == status("/main.js", host.replace("127.0.0.1", "localhost")) == 200
    assert status("/", "example.org") == status("/", "127.0.0.1:1") == 403
    assert status("/..%2fserver.py") == status("/tribit.vcd?tab=none") == 404


def test_origins(host, module):
    with pytest.raises(module("websockets.exceptions").InvalidStatus):
        talk(host, module, origin="http://example.org")


def test_messages_are_bounded_and_checked(host, module):
    with talk(host, module) as page:
        page.recv()
        for text in (
            "[",
            "[1]",
            '{"do": "play", "cell": NaN}',
            '{"do": "step", "unit": "move", "by": "a"}',
        ):
            page.send(text)
            assert json.loads(page.recv())["notice"]
        page.send(" " * 5000)
        with pytest.raises(module("websockets.exceptions").ConnectionClosed, match="1009"):
            page.recv()


def test_tabs_are_bounded(host, module):
    with ExitStack() as stack:
        for _ in range(12):
            stack.enter_context(talk(host, module)).recv()
        with (
            talk(host, module) as page,
            pytest.raises(module("websockets.exceptions").ConnectionClosed, match="4002"),
        ):
            page.recv()


@pytest.mark.slow
def test_the_page_and_a_tabs_waveform(module):
    def get(path):
        connection = http.client.HTTPConnection(host)
        connection.request("GET", path)
        response = connection.getresponse()
        return response.getheader("Content-Type").split(";")[0], response.read().decode()

    with server("--o", "human") as (address, _):
        host, tab = address.split("/")[2], uuid.uuid4().hex
        kind, text = get("/")
        assert (kind, "<title>Tribit" in text) == ("text/html", True)
        with talk(host, module, tab=tab) as page:
            page.recv()
            page.send(json.dumps({"do": "play", "cell": 5}))
            page.recv()
        kind, text = get(f"/tribit.vcd?tab={tab}")
    code = re.search(r"\$scope module tribit \$end.*? 9 (\S+) cells_x ", text, re.S)[1]
    assert (kind, f"\nb10000 {code}\n" in text) == ("text/plain", True)
