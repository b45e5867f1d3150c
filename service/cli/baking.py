"""`poseblend bake` and `poseblend schema`."""

import collections
import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from poseblend.baking.options import Format, format_of
from poseblend.scene.assets.options import roles_from_text
from poseblend.scene.errors import Invalid, quoted
from poseblend.service.cli.common import reporting_errors, say
from poseblend.service.cli.progress import compile_if_first_run, progress_bar

if TYPE_CHECKING:
    from poseblend.baking.scenarios.runner import BakedTake

_STORY = {
    "tripped": "trips",
    "slipped": "slips",
    "fell": "falls",
    "settled": "lies still",
    "got_up": "is up again",
    "recovered": "recovers",
    "body_stopped": "leaves the world's bounds",
}
_MOST_LINES = 20


def _character(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="For a character", show_default=False, **more)


def _output(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Output", show_default=False, **more)


Fps = Annotated[float | None, _output("Frames a second. By default 60, or from BVH to BVH the input's.")]
Start = Annotated[float | None, _output("Leave out what is before this many seconds.")]
End = Annotated[float | None, _output("Leave out what is after this many seconds.")]
Tolerance = Annotated[float | None, _output("For glTF: drop keys, moving nothing by more than this many metres.")]
CameraAt = Annotated[
    str | None, _output("For previews: look from this direction, such as 1,0.3,0.", "--camera", metavar="X,Y,Z")
]
OneActor = Annotated[str | None, _output("Write only this actor of a scenario, into its own file.", metavar="ID")]
Seed = Annotated[
    int, typer.Option(min=0, max=2**63, help="What a scenario's varied values are drawn from.", metavar="N")
]


def bake(
    file: Annotated[
        str, typer.Argument(help="A .glb, .vrm, .gltf, .fbx, .bvh or .zip, 'mannequin', or a scenario's .json.")
    ],
    output: Annotated[
        list[Path] | None,
        _output("A .glb, .gltf, .vrma, .bvh or .npz. It can be repeated.", "--output", "-o", metavar="FILE"),
    ] = None,
    preview: Annotated[list[Path] | None, _output("A .png of frames, or a .gif.", metavar="FILE")] = None,
    fps: Fps = None,
    start: Start = None,
    end: End = None,
    tolerance: Tolerance = None,
    name: Annotated[str | None, _output("For glTF: the animation's name. By default 'baked'.")] = None,
    camera: CameraAt = None,
    actor: OneActor = None,
    scene: Annotated[bool, _output("Write a new scene in metres, even for a lone actor.", "--scene")] = False,
    clip: Annotated[str | None, _character("Its name or index. By default the first.", metavar="NAME")] = None,
    clip_from: Annotated[
        str | None, _character("Play a clip of this other file, or of 'mannequin'.", metavar="FILE")
    ] = None,
    seconds: Annotated[float | None, _character("By default the clip's length, or until 4 s after a hit.")] = None,
    height: Annotated[float | None, _character("Simulate it as standing this many metres tall.")] = None,
    mass: Annotated[float | None, _character("In kg. By default it follows from the height.")] = None,
    hit: Annotated[
        list[str] | None,
        _character("An impulse in N·s, such as 1:chest:0,0,-300. It can be repeated.", metavar="TIME:BONE:X,Y,Z"),
    ] = None,
    fall: Annotated[float | None, _character("Go limp at this time.", metavar="TIME")] = None,
    get_up: Annotated[bool | None, _character("Get up again after a fall.", "--get-up")] = None,
    loop: Annotated[bool | None, _character("By default it loops if the take outlasts it.", "--loop/--no-loop")] = None,
    root_motion: Annotated[str | None, _character("none, translation (the default) or full.")] = None,
    clip_start: Annotated[float | None, _character("Skip this many seconds of the clip, such as a T-pose.")] = None,
    step_rate: Annotated[float | None, _character("Steps a second. By default 60.", min=1, max=1e5)] = None,
    up_axis: Annotated[str | None, _character("x, y, z, -x, -y or -z.")] = None,
    unit: Annotated[str | None, _character("m, dm, cm, mm, in or ft.")] = None,
    position_channels: Annotated[str | None, _character("For BVH: replace or add.")] = None,
    floor: Annotated[float | None, _character("For BVH: where the floor is, in the file's units.")] = None,
    encoding: Annotated[str | None, _character("Of the file's text, such as shift_jis or gbk.")] = None,
    role: Annotated[
        list[str] | None, _character("Correct a role, such as head=Skull. It can be repeated.", metavar="ROLE=BONE")
    ] = None,
    seed: Seed = 0,
    take: Annotated[int, typer.Option(min=0, help="Which take of a batch with that seed to bake.", metavar="N")] = 0,
) -> None:
    """Simulate a character or a scenario, and write the motion to a file.

    For example: poseblend bake mannequin --hit 1:chest:0,0,-300 -o fall.glb --preview fall.png
    """
    with reporting_errors():
        targets = _targets(output or [], preview or [])
        if scene and actor:
            raise Invalid("invalid_value", "--scene writes everything and --actor one actor. Give one of them.")
        compile_if_first_run()
        from poseblend.baking.scenarios.flags import Flags, advice_on, script_of, with_idle
        from poseblend.baking.scenarios.runner import Production
        from poseblend.baking.scenarios.source import Script
        from poseblend.scene.assets.loading import load_asset

        options = given(fps=fps, start=start, end=end, tolerance=tolerance, name=name, actor=actor)
        options |= given(camera=direction_of(camera))
        options |= {"actor": None} if scene else {}
        flags = Flags(
            clip, seconds, height, mass, hit or None, fall, get_up, loop, root_motion, clip_start, step_rate, clip_from
        )
        reading = given(up_axis=up_axis, unit=unit, position_channels=position_channels, floor=floor, encoding=encoding)
        reading |= given(roles=roles_from_text(role or ()))
        if not file.lower().endswith(".json"):
            asset = load_asset(file, **reading)
            flags, assets = with_idle(asset, flags), {file: asset}
            lender = flags.clip_from or file
            source = assets[lender] = asset if lender == file else load_asset(lender)
            production = Production(script_of(file, asset, source, flags), options, targets.values(), assets)
            for advice in advice_on(source, flags):
                say(f"note: {advice}", err=True)
        elif misplaced := [*given(**vars(flags)), *reading]:
            flag = misplaced[0].replace("_", "-").replace("roles", "role")
            raise Invalid("invalid_value", f"--{flag} is for a character's file. Put it in the scenario instead.")
        else:
            production = Production(Script.read(Path(file)), options, targets.values())
        _prepare(targets, production.inputs)
        for warning in production.warnings:
            say(f"warning: {warning}", err=True)
        with progress_bar("steps") as show:
            baked = production.bake(seed, take, show)
            sizes = _write(baked, targets)
    _summarise(baked, sizes)


def schema() -> None:
    """Print the JSON Schema of scenario files."""
    from poseblend.baking.scenarios.schema import scenario_schema

    typer.echo(scenario_schema(), nl=False)


def given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def direction_of(camera: str | None) -> tuple[float, ...] | None:
    try:
        return None if camera is None else tuple(map(float, camera.split(",")))
    except ValueError:
        raise Invalid(
            "invalid_value", f"--camera {quoted(camera)}: give X,Y,Z toward the camera, such as 1,0.3,0."
        ) from None


def _targets(outputs: list[Path], previews: list[Path]) -> dict[Path, Format]:
    if not outputs and not previews:
        raise Invalid("invalid_value", "Say what to write, such as -o out.glb or --preview out.png.")
    for path in previews:
        if path.suffix.lower() not in (".png", ".gif"):
            raise Invalid("unknown_format", f"--preview {quoted(path.name)}: end it in .png or .gif.")
    return {path: format_of(path) for path in outputs + previews}


def _prepare(targets: dict[Path, Format], inputs: list[Path]) -> None:
    """Refuses now what would otherwise fail only after all the work."""
    from poseblend.baking.take import overwrites_input

    for path in targets:
        try:
            if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
                raise overwrites_input(path)
            folder = next(each for each in path.absolute().parents if each.exists())
            fault = "it is a folder" if path.is_dir() else None
            if not (folder.is_dir() and os.access(folder, os.W_OK)):
                fault = f"{quoted(str(folder))} is not a folder that can be written"
        except OSError as error:
            fault = error.strerror
        if fault:
            raise Invalid("cannot_write", f"Cannot write {quoted(str(path))}: {fault}.")


def _write(baked: "BakedTake", targets: dict[Path, Format]) -> dict[Path, int]:
    """No file is replaced until all have been made."""
    from poseblend.scene.files import whole_file

    sizes = {}
    with contextlib.ExitStack() as files:
        for path, format in targets.items():
            baked.write(file := files.enter_context(whole_file(path, makes_folders=True)), format, {})
            file.flush()
            sizes[path] = file.tell()
    return sizes


def _summarise(baked: "BakedTake", sizes: dict[Path, int]) -> None:
    from rich.filesize import decimal

    from poseblend.baking.batches.job import outcome_of

    for name, value in baked.parameters.items():
        say(f"{name} = {_rounded(value)}")
    told = [event for event in baked.events if event.type == "hit" or event.type in _STORY][:_MOST_LINES]
    for event in told:
        if event.type == "hit":
            what = f"is hit on {event.bone} with {sum(x * x for x in event.impulse) ** 0.5:.0f} N·s"
        else:
            what = _STORY[event.type]
        say(f"{event.time:6.2f} s  {event.get('actor') or event.get('node')} {what}")
    untold = collections.Counter(event.type for event in baked.events) - collections.Counter(each.type for each in told)
    if untold:
        say("Other events: " + ", ".join(f"{count} {kind}" for kind, count in untold.items()))
    states = collections.Counter(fate["state"] for fate in outcome_of(baked)["actors"].values())
    ending = ", ".join(f"{count} {state}" if states.total() > 1 else state for state, count in states.items())
    say(f"Baked {baked.seconds:.4g} s{ending and ', ending '}{ending.replace('_', ' ')}. Checksum {baked.checksum}.")
    for path, size in sizes.items():
        say(f"Wrote {path} ({decimal(size)}).")


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_rounded, value))
    return float(f"{value:.4g}") if isinstance(value, float) else value
