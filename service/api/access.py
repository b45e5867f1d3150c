"""Who may call."""

import hmac
import re
from urllib.parse import parse_qs, urlsplit

from starlette.types import Scope

from poseblend.scene.errors import quoted
from poseblend.service.api.viewer import FILES_PATH
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings, is_loopback

# These hold no data. A browser must be able to load them before it can ask for the token.
DOCS_FILES_PATH = "/docs/files"
_OPEN_PATHS = ("/healthz", "/", "/example", "/docs", "/openapi.json")
_OPEN_FOLDERS = (FILES_PATH, f"{DOCS_FILES_PATH}/")
_HOST = re.compile(r"(\[[0-9A-Fa-f:.]+\]|[\w.-]+)(?::[0-9]*)?")  # A name or an address, and perhaps a port.


def check_access(scope: Scope, headers: dict[bytes, bytes], settings: Settings) -> None:
    host, origin = (headers.get(name, b"").decode("latin-1") for name in (b"host", b"origin"))
    # Without this, a page could point its own name at this machine and so become the same origin.
    if settings.token is None and not ((found := _HOST.fullmatch(host)) and is_loopback(found[1])):
        raise Refusal(
            "host_not_allowed", f"The Host {quoted(host)} is not loopback. Use 127.0.0.1, or set POSEBLEND_TOKEN.", 403
        )
    if origin and not _is_allowed(origin, host, settings):
        raise Refusal(
            "origin_not_allowed", f"Pages from {quoted(origin)} may not call. Add it to POSEBLEND_ALLOWED_ORIGINS.", 403
        )
    if settings.token is not None and scope["path"] not in _OPEN_PATHS and not scope["path"].startswith(_OPEN_FOLDERS):
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer":
            token = b""
        if not token and scope["type"] == "websocket":  # A browser cannot set a header on a WebSocket.
            token = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0].encode()
        if not hmac.compare_digest(token.strip(), settings.token.get_secret_value().encode()):
            raise Refusal("unauthorized", "This server needs its token. Send it as 'Authorization: Bearer TOKEN'.", 401)


def _is_allowed(origin: str, host: str, settings: Settings) -> bool:
    if origin in settings.allowed_origins or "*" in settings.allowed_origins:
        return True
    try:
        return bool(host) and urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False
