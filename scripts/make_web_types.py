"""Writes web/schema.d.ts from the server's OpenAPI schema. It needs `npm ci`."""

import json
import subprocess
from pathlib import Path
from typing import Any

from poseblend.service.api.app import create_app
from poseblend.service.settings import Settings
from poseblend.service.workers.pool import Pool

ROOT = Path(__file__).resolve().parents[1]
TYPES = ROOT / "web" / "schema.d.ts"
GENERATOR = ROOT / "node_modules" / "openapi-typescript" / "bin" / "cli.js"


def openapi_schema() -> dict[str, Any]:
    async def never_served(pool: object) -> None: ...

    return create_app(settings := Settings(), Pool(settings), never_served).openapi()


def web_types() -> str:
    command = ["node", str(GENERATOR), "--default-non-nullable=false", "--root-types", "--root-types-no-schema-prefix"]
    types = subprocess.check_output(command, input=json.dumps(openapi_schema()), encoding="utf-8")
    return "// Made by `python -m scripts.make_web_types`.\n\n" + types[types.index("export ") :]


if __name__ == "__main__":
    TYPES.write_text(web_types(), encoding="utf-8")
