"""A scenario with its files read: everything that any process needs to bake any of its takes."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from poseblend.baking.footage import POSE_BYTES, Footage
from poseblend.baking.options import FileOptions, Format
from poseblend.baking.recording.recorder import Recorder
from poseblend.baking.scenarios.scenario import AssetFile, Scenario
from poseblend.baking.scenarios.source import Script
from poseblend.baking.scenarios.variation import Draw, probes
from poseblend.baking.take import Take, check_one_actor, check_options
from poseblend.baking.timeline import frame_count
from poseblend.baking.writers.gltf.vrma import check_vrma
from poseblend.commands.apply import apply
from poseblend.commands.command import Command
from poseblend.commands.reads.control import check_can_step
from poseblend.commands.reads.world import node_revision
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.arguments import FilePath
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.loading import load_asset
from poseblend.scene.assets.options import MANNEQUIN
from poseblend.scene.errors import BlendWarning, LimitExceeded, PoseblendError
from poseblend.scene.limits import NO_LIMITS
from poseblend.scene.values import Checker

Progress = Callable[[int, int], None]  # Steps done, and steps in all.
_MOST_TAKE_BYTES = 2 << 30  # Of poses. Writing them takes several times as much.
_STEPS_PER_REPORT = 30
_check_index = Checker[int](Annotated[int, Field(ge=0)])


class BakedTake(Take):
    """The `Take` that `bake` gives."""

    checksum: str
    """The world's checksum after the last step."""
    parameters: dict[str, Any]
    """The values that were drawn for what the scenario varies."""

    def __init__(self, footage: Footage, options: FileOptions, checksum: str, parameters: dict[str, Any]) -> None:
        super().__init__(footage, options)
        self.checksum, self.parameters = checksum, parameters


class Production:
    """Making one finds every mistake that can be found without stepping. `options` override the scenario's."""

    def __init__(
        self,
        script: Script,
        options: Mapping[str, Any] | None = None,
        formats: Iterable[Format] | None = None,
        assets: Mapping[str, Asset] | None = None,
    ) -> None:
        self.script, self._overrides, chosen = script, dict(options or {}), tuple(formats or ())
        self.assets = dict(assets or {})
        self.inputs = [script.path] if script.path else []
        self.warnings: dict[str, None] = {}
        for probe in probes():
            scenario = script.drawn(probe)
            self.formats: tuple[Format, ...] = tuple(dict.fromkeys(chosen or scenario.output.formats))
            self._read_assets(scenario, probe)
            self._rehearse(scenario, probe)

    def __getstate__(self) -> dict[str, Any]:
        """Assets travel as their files, so that another machine needs no disk in common."""
        sources = {name: (asset.source or MANNEQUIN, dict(asset.options)) for name, asset in self.assets.items()}
        return vars(self) | {"assets": sources, "script": self.script.portable(), "inputs": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.assets = {name: load_asset(data, NO_LIMITS, **given) for name, (data, given) in state["assets"].items()}

    def options(self, scenario: Scenario) -> FileOptions:
        return check_options(scenario.output.model_dump(exclude={"formats"}) | self._overrides)

    def bake(self, seed: int, number: int, progress: Progress | None = None) -> BakedTake:
        draw = Draw(seed, number)
        scenario = self.script.drawn(draw)
        cues = scenario.cues()
        stops = sorted({*cues, *range(0, scenario.steps, _STEPS_PER_REPORT), scenario.steps} - {0})
        with (
            PhysicsWorld(**dict(scenario.world)) as world,
            warnings.catch_warnings(action="ignore", category=BlendWarning),
        ):
            self._apply(world, scenario, cues.get(0, []), draw)
            recorder = Recorder(world)
            for stop in stops:
                recorder.step(stop - world.step_count)
                self._apply(world, scenario, cues.get(stop, []), draw)
                if progress:
                    progress(stop, scenario.steps)
            footage, options = recorder.take().footage, self.options(scenario)
            if len(footage.actors) == 1 and not footage.props and "actor" not in self._overrides:
                options = options.model_copy(update={"actor": footage.actors[0].id})
            return BakedTake(footage, options, world.checksum(), draw.parameters)

    def _apply(self, world: PhysicsWorld, scenario: Scenario, cue: list[int], draw: Draw, dry: bool = False) -> None:
        for index in cue:
            timed = scenario.commands[index]
            try:
                apply(
                    world, [_timeless(timed.command) if dry and timed.time else timed.command], self.assets.__getitem__
                )
                if index == cue[-1]:
                    check_can_step(world)
            except PoseblendError as error:
                if not (dry and timed.time and error.code == "not_fallen"):
                    raise self.script.blame(error, ("commands", index), draw) from None

    def _read_assets(self, scenario: Scenario, draw: Draw) -> None:
        for index, timed in enumerate(scenario.commands):
            for name, field in timed.command.assets.items():
                file = scenario.assets.get(name) or AssetFile(path=name)
                path = self.script.folder / file.path
                path = path if os.path.exists(path) else self.script.folder / file.path.replace("\\", "/")
                try:
                    if name not in self.assets:
                        source = MANNEQUIN if file.path == MANNEQUIN else path
                        self.assets[name] = load_asset(source, **file.model_dump(exclude={"path"}))
                except PoseblendError as error:
                    place = ("assets", name, "path") if name in scenario.assets else ("commands", index, field)
                    raise self.script.blame(error, place, draw) from None
                if path not in self.inputs:
                    self.inputs += [path, *self.assets[name].model.side_files]

    def _rehearse(self, scenario: Scenario, draw: Draw) -> None:
        """Applies every command, in order, to a world that is never stepped."""
        for index, timed in enumerate(scenario.commands):
            if timed.time > scenario.seconds:
                message = f"{timed.time:g} s is after the end, at {scenario.seconds:g} s. Give more seconds."
                raise self.script.mistake(("commands", index, "time"), message, draw)
        with PhysicsWorld(**dict(scenario.world)) as world, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", BlendWarning)
            recorder, shape = None, None
            for cue in scenario.cues().values():
                self._apply(world, scenario, cue, draw, dry=True)
                if shape != (shape := node_revision(world)):
                    recorder = recorder or Recorder(world)
                    recorder.capture()
                    self.warnings |= {f"{actor.id}: {each}": None for actor in world.actors for each in actor.warnings}
            self.warnings |= {str(each.message): None for each in caught if each.category is BlendWarning}
            self._check_output(scenario, (recorder or Recorder(world)).take().footage, draw)

    def _check_output(self, scenario: Scenario, cast: Footage, draw: Draw) -> None:
        options, dt = self.options(scenario), scenario.world.dt
        try:
            frames = max(frame_count(scenario.steps * dt, dt, options), scenario.steps)
            chosen = cast.only(options.actor) if options.actor else cast
            if "bvh" in self.formats:
                check_one_actor([actor.id for actor in chosen.actors], "A BVH file")
            if "vrma" in self.formats:
                check_one_actor([actor.id for actor in chosen.actors], "A .vrma")
                check_vrma(chosen.actors[0].asset)
        except PoseblendError as error:
            if self._overrides or "output" not in self.script.raw:
                raise
            raise self.script.blame(error, ("output",), draw) from None
        if frames * (cast.width + 20) * POSE_BYTES > _MOST_TAKE_BYTES:
            raise LimitExceeded(
                "limit_exceeded",
                f"{frames:,} frames of {cast.width:,} nodes are more than one take can hold. Bake fewer seconds.",
            )


def _timeless(command: Command) -> Command:
    """Without what can be judged only once the world has moved."""
    return replace(command, body=command.body.model_copy(update={"point": None})) if command.op == "hit" else command


def bake(scenario: FilePath | Mapping[str, Any], seed: int = 0, take: int = 0) -> BakedTake:
    """Run a scenario, from a file or as a dict. `seed` and `take` choose its varied values, as in a batch."""
    script = Script(dict(scenario)) if isinstance(scenario, Mapping) else Script.read(Path(scenario))
    return Production(script).bake(_check_index(seed, "seed"), _check_index(take, "take"))
