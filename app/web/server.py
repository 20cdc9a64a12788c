"""Serves the page on 127.0.0.1, and carries messages between each page and its tab.

Only the page itself may talk to it: every request must name this server as its Host, and a
WebSocket, which alone can change anything, must name it as its Origin too.
"""

import asyncio
import json
import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...engine import InputError
from .circuit_bench import CircuitBench
from .messages import Message
from .setup import Setup
from .tab import Tab

MAX_TABS = 12
MAX_MESSAGE_BYTES = 2048
TAKEN_OVER = 4001
"""The code with which a page's WebSocket is closed, when another page opens the same tab."""
FULL = 4002
"""The code when all tabs are in use."""
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass
class _Place:
    """Keeps a tab while its page is away, as in a reload."""

    tab: Tab | None = None
    page: WebSocket | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class _Server:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._places: dict[str, _Place] = {}  # the one that was opened longest ago is first
        self._assets = {
            file.name: file.read_bytes()
            for file in Path(__file__).with_name("page").iterdir()
            if file.suffix in TYPES
        }

    async def asset(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._assets:
            return PlainTextResponse("Not found", 404)
        return Response(self._assets[name], headers=HEADERS, media_type=TYPES[Path(name).suffix])

    async def waveform(self, request: Request) -> Response:
        place = self._places.get(request.query_params.get("tab", ""), _Place())
        async with place.lock:
            bench = place.tab.bench if place.tab else None
            if not isinstance(bench, CircuitBench):
                return PlainTextResponse("There is no such waveform", 404)
            with TemporaryDirectory(prefix="tribit-") as folder:
                file = Path(folder, "a.vcd")
                await asyncio.to_thread(bench.write_vcd, file)
                return Response(
                    file.read_bytes(),
                    headers=HEADERS | {"Content-Disposition": 'attachment; filename="tribit.vcd"'},
                    media_type="text/plain",
                )

    def _place_for(self, name: str) -> _Place | None:
        """A board is one device, so all pages share one place. Closed tabs give way to new ones."""
        name = "board" if self._setup.board else name
        if name not in self._places and len(self._places) >= MAX_TABS:
            closed = [each for each, place in self._places.items() if not place.page]
            if not closed:
                return None
            del self._places[closed[0]]
        place = self._places.pop(name, _Place())
        self._places[name] = place
        return place

    async def talk(self, page: WebSocket) -> None:
        name = page.query_params.get("tab", "")
        if not re.fullmatch("[0-9a-f]{32}", name):
            await page.close()
            return
        await page.accept()
        place = self._place_for(name)
        if not place:
            await page.close(FULL)
            return
        earlier = place.page
        place.page = page
        if earlier:
            with suppress(RuntimeError, WebSocketDisconnect):
                await earlier.close(TAKEN_OVER)
        try:
            await self._converse(place, page)
        except WebSocketDisconnect:
            pass
        except asyncio.CancelledError:  # the server is stopping, and a player is still thinking
            pass
        finally:
            if place.page is page:
                place.page = None

    async def _converse(self, place: _Place, page: WebSocket) -> None:
        """It sleeps until the page speaks, unless the tab has work to do."""
        async with place.lock:
            if not place.tab:
                place.tab = await asyncio.to_thread(Tab, self._setup)
            tab = place.tab
            answer, delay = await asyncio.to_thread(lambda: (tab.greet(), tab.delay()))

        def respond(message: Message | None) -> tuple[Message | None, float | None]:
            answer = tab.tick() if message is None else tab.obey(message)
            return answer, tab.delay()

        hearing = asyncio.ensure_future(page.receive())
        try:
            while place.page is page:
                if answer:
                    await page.send_text(json.dumps(answer))
                await asyncio.wait([hearing], timeout=delay)
                message = None
                if hearing.done():
                    heard = hearing.result()
                    if heard["type"] != "websocket.receive":
                        return
                    message = _parsed(heard.get("text"))
                    hearing = asyncio.ensure_future(page.receive())
                async with place.lock:
                    if place.page is page:
                        answer, delay = await asyncio.to_thread(respond, message)
        finally:
            hearing.cancel()


def _parsed(text: str | None) -> Message:
    with suppress(ValueError, RecursionError):
        message = json.loads(text or "")
        if isinstance(message, dict):
            return message
    return {}


def make_app(setup: Setup, port: int) -> ASGIApp:
    """The routes, behind the checks of Host and Origin."""
    server = _Server(setup)
    app = Starlette(
        routes=[
            Route("/", server.asset),
            Route("/tribit.vcd", server.waveform),
            Route("/{name}", server.asset),
            WebSocketRoute("/talk", server.talk),
        ]
    )
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        is_from_our_page = host in hosts and headers.get("origin") == f"http://{host}"
        if scope["type"] == "websocket" and not is_from_our_page:
            await WebSocket(scope, receive, send).close()
        elif host not in hosts:
            refusal = PlainTextResponse("This bench answers only to 127.0.0.1 and localhost", 403)
            await refusal(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


def listen_on(port: int | None, usual: int) -> socket.socket:
    """That port; or with none given, the usual one if it is free, and else any."""
    try:
        return socket.create_server(("127.0.0.1", usual if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server(("127.0.0.1", 0))
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from error


def serve(setup: Setup, listening: socket.socket) -> None:
    """Serve until Ctrl-C."""
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = make_app(setup, listening.getsockname()[1])
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_level="warning",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listening])
