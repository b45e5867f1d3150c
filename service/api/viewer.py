"""The viewer's page and files, the JavaScript package with its example, and three.js where it is installed."""

import json
import os
from pathlib import Path
from string import Template

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse

from poseblend.scene.errors import Invalid, quoted
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings

THREE_VERSION = "0.188.0"  # As in package.json.
THREE_CDN = f"https://cdn.jsdelivr.net/npm/three@{THREE_VERSION}/"
FILES_PATH = "/viewer/"

_FOLDER = Path(__file__).resolve().parents[1] / "viewer"
_PACKAGE = _FOLDER.parents[1] / "web"  # The JavaScript package.
# Stated here because the system's own table may call a module plain text, which a browser will not run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors 'self'",
}


def find_three() -> Path | None:
    """The folder of the three.js package: the one that POSEBLEND_THREE names, else the checkout's own."""
    named = os.environ.get("POSEBLEND_THREE")
    if named == "cdn":
        return None
    folder = Path(named).absolute() if named else _FOLDER.parents[1] / "node_modules" / "three"
    if all((folder / each).is_file() for each in ("build/three.module.js", "examples/jsm/loaders/GLTFLoader.js")):
        return folder
    if named:
        raise Invalid(
            "invalid_setting",
            f"POSEBLEND_THREE is {quoted(named)}, which does not hold three.js. Name the folder node_modules/three "
            f"that `npm install three@{THREE_VERSION}` makes, or give `cdn`.",
        )
    return None


def viewer_router(settings: Settings) -> APIRouter:
    router, three = APIRouter(include_in_schema=False), find_three()
    files = _served(_FOLDER, "") | _served(_PACKAGE, "poseblend/") | {"client.js": _PACKAGE / "client.js"}
    for part in ("build", "examples/jsm") if three else ():
        files |= _served(Path(three or "") / part, f"three/{part}/")
    base = f".{FILES_PATH}three/" if three else THREE_CDN
    imports = {
        "three": f"{base}build/three.module.js",
        "three/addons/": f"{base}examples/jsm/",
        "poseblend": f".{FILES_PATH}poseblend/client.js",
        "poseblend/three": f".{FILES_PATH}poseblend/three/index.js",
    }
    page = Template((_FOLDER / "index.html").read_text("utf-8")).substitute(
        imports=json.dumps(imports),
        three_version=THREE_VERSION,
        needs_token=json.dumps(settings.token is not None),
    )
    example = (_PACKAGE / "example.html").read_text("utf-8").replace(f".{FILES_PATH}three/", base)

    @router.get("/example")
    async def example_page() -> Response:
        return HTMLResponse(example, headers=_HEADERS)

    @router.get("/")
    async def viewer_page() -> Response:
        return HTMLResponse(page, headers=_HEADERS)

    @router.get(FILES_PATH + "{name:path}")
    async def viewer_file(name: str) -> Response:
        if name not in files:
            raise Refusal("route_not_found", f"The viewer has no file {quoted(name)}. Its page is at /.", 404)
        return FileResponse(files[name], headers=_HEADERS, media_type=_MEDIA_TYPES[files[name].suffix])

    return router


def _served(folder: Path, prefix: str) -> dict[str, Path]:
    """Listed beforehand, so that no request is ever turned into a path."""
    return {
        prefix + path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in _MEDIA_TYPES
    }
