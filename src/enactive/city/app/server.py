"""The web app of a town, and the socket that it listens on."""

import ipaddress
import mimetypes
import socket
import ssl
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from enactive.city.app import lab, participant
from enactive.city.app.protocol import Protocol
from enactive.city.app.store import Store
from enactive.city.town.folder import Place

PAGE, MOST_BYTES = Path(__file__).with_name("page"), 1 << 20
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def make_app(store: Store, protocol: Protocol, places: dict[str, Place]) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which browsers will not run.
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, onward: Callable[[Request], Awaitable[Response]]) -> Response:
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > MOST_BYTES:
            return JSONResponse({"detail": f"a message must state its length, of at most {MOST_BYTES:,} bytes"}, 413)
        response = await onward(request)
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)

    app.include_router(participant.routes(store, protocol, places))
    app.include_router(lab.routes(store, protocol, places))
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return app


def listen(host: str, port: int, certificate: Path | None, key: Path | None) -> tuple[socket.socket, str]:
    """The socket, and the address to give a browser."""
    if not 0 <= port < 1 << 16:
        raise ValueError(f"port is {port}; it must be from 0 to 65535")
    if key and not certificate:
        raise ValueError("--key needs --certificate")
    if certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        except OSError as error:
            files = f"{certificate} and {key}" if key else certificate
            raise ValueError(f"{files}: not a PEM certificate with its key, free of a password ({error})") from None
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        bound = ipaddress.ip_address(address[0])
        if not certificate and not bound.is_loopback:
            raise ValueError(
                f"listening on {host} needs --certificate and --key: without them, keys and answers would cross the "
                "network in the clear, and headsets would refuse the page"
            )
        listener = socket.create_server(address, family=family)
    except OSError as error:
        raise ValueError(f"cannot listen on {host}, port {port} ({error.strerror}); see --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = socket.gethostname() if bound.is_unspecified else f"[{host}]" if ":" in host else host
    return listener, f"{'https' if certificate else 'http'}://{name}:{listener.getsockname()[1]}"


def run(app: FastAPI, listener: socket.socket, certificate: Path | None, key: Path | None) -> None:
    """Until it is interrupted. It keeps no access log, since that would hold participants' addresses."""
    config = uvicorn.Config(
        app,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        access_log=False,
        log_level="warning",
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])
