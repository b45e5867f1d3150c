"""One batch's work, as it is sent to the processes that do it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from poseblend.baking.batches.results import Result
from poseblend.baking.footage import Performance
from poseblend.baking.scenarios.runner import BakedTake, Production
from poseblend.baking.scenarios.variation import Draw
from poseblend.commands.fingerprint import engine_fingerprint
from poseblend.commands.reads.characters import STATES
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.errors import PoseblendError
from poseblend.scene.maths.poses import POSITION

_MILESTONES = ("tripped", "slipped", "fell", "settled", "got_up", "recovered")


@dataclass(frozen=True)
class Job:
    production: Production
    seed: int

    def identity(self) -> dict[str, Any]:
        """All that decides what its takes are. A batch can be resumed only by a job that has the same."""
        production = self.production
        options = production.options(production.script.drawn(Draw(self.seed, 0)))
        ignored = ("$schema", "description", "version", "output")
        described = {
            "seed": self.seed,
            "scenario": {key: value for key, value in production.script.raw.items() if key not in ignored},
            "assets": {name: asset.id for name, asset in production.assets.items()},
            "output": options.model_dump(exclude=None if options.camera else {"camera"})
            | {"formats": sorted(production.formats)},
        }
        return dict(json.loads(json.dumps(described)))

    def run(self, number: int) -> Result:
        """Whatever goes wrong in a take is its result, so that the others go on."""
        try:
            take = self.production.bake(self.seed, number)
            files = {f"take-{number:06}.{format}": take.to_bytes(format) for format in self.production.formats}
        except PoseblendError as error:
            return self.failed(number, error.code, error.message)
        except Exception as error:
            return self.failed(number, "internal_error", f"{type(error).__name__}: {error}")
        entry = {
            "take": number,
            "status": "done",
            "parameters": take.parameters,
            "outcome": outcome_of(take),
            "files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
            "engine": engine_fingerprint(),
        }
        return Result(entry, files)

    def parameters(self, number: int) -> dict[str, Any]:
        draw = Draw(self.seed, number)
        draw.document(self.production.script.raw)
        return draw.parameters

    def failed(self, number: int, code: str, detail: str) -> Result:
        entry = {"take": number, "status": "failed", "parameters": self.parameters(number)}
        return Result(entry | {"error": {"code": code, "detail": detail}, "files": {}}, {})


def outcome_of(take: BakedTake) -> dict[str, Any]:
    actors = {actor.id: _fate(take, actor) for actor in take.footage.actors}
    return {"seconds": round(take.seconds, 9), "checksum": take.checksum, "actors": actors}


def _fate(take: BakedTake, actor: Performance) -> dict[str, Any]:
    events = [event for event in take.events if event.get("actor") == actor.id]
    firsts: dict[str, float] = {event.type: round(event.time, 9) for event in reversed(events)}
    hips = figure_of(actor.asset.upright).roles.get("hips", 0)
    return {
        "state": STATES[actor.states[-1]],
        "hits": sum(event.type == "hit" for event in events),
        **{f"{kind}_at": firsts.get(kind) for kind in _MILESTONES},
        "hips": actor.last_bones()[hips, POSITION].round(6).tolist(),
    }
