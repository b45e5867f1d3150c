"""What a scenario says, once its varied values are drawn."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, Strict, ValidatorFunctionWrapHandler, WrapValidator

from poseblend.baking.options import FileOptions, Format
from poseblend.commands.command import AnyCommand, Command
from poseblend.physics.specs import WorldSpec
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.values import Flag, Name, NonNegative, Spec

VERSION = 1


class ScenarioWorld(WorldSpec):
    ground: Flag = Field(True, description="A floor at y = 0.")


class AssetFile(AssetOptions):
    path: Name = Field(description="Relative to the scenario.")


class Output(FileOptions):
    formats: tuple[Format, ...] = Field(("npz",), min_length=1, description="What a batch writes for each take.")


class When(Spec):
    time: NonNegative = Field(0.0, description="In seconds. It acts on the step that starts nearest to this.")


@dataclass(frozen=True)
class Timed:
    time: float
    command: Command


def _timed(value: Any, as_command: ValidatorFunctionWrapHandler) -> Timed:
    fields = dict(value) if isinstance(value, dict) else None
    when = When.model_validate({"time": fields.pop("time")} if fields and "time" in fields else {})
    return Timed(when.time, as_command(value if fields is None else fields))


if TYPE_CHECKING:
    TimedCommand = Timed
else:
    TimedCommand = Annotated[AnyCommand, WrapValidator(_timed)]


class Scenario(Spec):
    """A world, and commands with times."""

    json_schema: str | None = Field(None, alias="$schema")
    version: Literal[1] = 1
    description: str = ""
    seconds: Annotated[float, Strict(), Field(gt=0, le=86_400, description="How long it runs.")]
    world: ScenarioWorld = ScenarioWorld()
    assets: dict[Name, AssetFile] = Field(
        {}, description="Names for files that need options. Otherwise `asset` and `clip_from` are just paths."
    )
    commands: list[TimedCommand]
    output: Output = Output()

    @property
    def steps(self) -> int:
        return math.ceil(self.seconds / self.world.dt - 1e-6)

    def cues(self) -> dict[int, list[int]]:
        """The indices of the commands that come after each number of steps, both in order."""
        cues: dict[int, list[int]] = {}
        for index, timed in sorted(enumerate(self.commands), key=lambda each: each[1].time):
            cues.setdefault(math.floor(timed.time / self.world.dt + 0.5), []).append(index)
        return cues
