"""Games send a step request every frame, and FastAPI's routing and binding would cost more than the step."""

import json
import re

from fastapi import Request, Response
from starlette.types import Receive, Scope

from poseblend.service.api.worlds import router, step
from poseblend.service.requests import Step

_STEP_PATH = re.compile(r"/v1/worlds/([\w-]+)/step", re.ASCII)
_STEP_ROUTE = next(route for route in router.routes if getattr(route, "endpoint", None) is step)


async def answer_step(scope: Scope, receive: Receive, body: bytes) -> Response | None:
    """Calls the step route directly. None leaves any other request, and any faulty one, to FastAPI."""
    found = _STEP_PATH.fullmatch(scope["path"]) if scope["method"] == "POST" else None
    if found is None:
        return None
    try:
        wanted = Step.model_validate(json.loads(body or b"{}"))
    except ValueError:
        return None
    scope["route"] = _STEP_ROUTE  # Metrics go by it.
    return await step(Request(scope, receive), found[1], wanted)
