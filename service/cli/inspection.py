"""`poseblend inspect`."""

import json
import math
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from poseblend.service.cli.common import reporting_errors


def inspect(
    file: Annotated[str, typer.Argument(help="A .glb, .vrm, .gltf, .fbx, .bvh or .zip, or 'mannequin'.")],
    height: Annotated[float | None, typer.Option(help="Show the ragdoll at this height, in metres.")] = None,
    up_axis: Annotated[str | None, typer.Option(help="x, y, z, -x, -y or -z.")] = None,
    unit: Annotated[str | None, typer.Option(help="m, dm, cm, mm, in or ft.")] = None,
    position_channels: Annotated[str | None, typer.Option(help="For BVH: replace or add.")] = None,
    floor: Annotated[float | None, typer.Option(help="For BVH: where the floor is, in the file's units.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of the file's text, such as shift_jis or gbk.")] = None,
    role: Annotated[
        list[str] | None,
        typer.Option(help="Correct a role, such as head=Skull. It can be repeated.", metavar="ROLE=BONE"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
) -> None:
    """Show a file's nodes, clips, roles and ragdoll, and what was inferred about it."""
    from poseblend.commands import views
    from poseblend.physics.characters.actor_spec import ActorSpec
    from poseblend.physics.characters.building.completion import completed, warnings_about
    from poseblend.physics.characters.specs import RagdollSpec
    from poseblend.scene.anatomy.figure import figure_of
    from poseblend.scene.animation.actors import scale_for
    from poseblend.scene.assets.loading import load_asset
    from poseblend.scene.assets.options import roles_from_text
    from poseblend.scene.values import Checker

    with reporting_errors():
        options: dict[str, Any] = {"up_axis": up_axis, "unit": unit, "position_channels": position_channels}
        asset = load_asset(file, floor=floor, encoding=encoding, roles=roles_from_text(role or ()), **options)
        scale, figure = (
            scale_for(asset, Checker[ActorSpec](ActorSpec)({"height": height}).height),
            figure_of(asset.upright),
        )
        report = views.asset(asset) | {
            "height": figure.height * scale,
            "warnings": warnings_about(asset.upright, scale),
        }
        has_ragdoll = figure.roles and figure.height * scale > 1e-3
        report["ragdoll"] = (
            completed(asset.upright, RagdollSpec(), scale).model_dump(mode="json") if has_ragdoll else None
        )
    if as_json:
        typer.echo(json.dumps(report, indent=2))
    else:
        _print(report)


def _plain(text: object) -> Text:
    """Names from a file are never markup, nor codes for the terminal."""
    return Text("".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text)))


def _print(report: dict[str, Any]) -> None:
    console, ragdoll = Console(highlight=False, soft_wrap=True), report["ragdoll"]
    console.print(
        _plain(
            f"{report['format']}: {len(report['nodes'])} nodes, {len(report['clips'])} clips, "
            f"{report['height']:.3g} m tall, up axis {report['up_axis']}"
        )
    )
    if report["roles"]:
        kind, degrees = "humanoid" if len(report["roles"]) > 1 else "not a humanoid", math.degrees(report["heading"])
        console.print(f"{kind}, facing {report['facing']} (heading {round(degrees)}°)")
    for name, value in report["inferred"].items():
        console.print(_plain(f"{name}: {'none of the usual ones' if value is None else value}"))
    clips = Table("clip", "name", "seconds", box=None)
    for clip in report["clips"]:
        clips.add_row(str(clip["index"]), _plain(clip["name"] or ""), f"{clip['duration']:.3f}")
    roles = {bone: role for role, bone in report["roles"].items()}
    bodies = {body["bone"]: body for body in ragdoll["bodies"]} if ragdoll else {}
    shares = sum(body["mass_share"] for body in bodies.values())
    nodes = Table("node", "parent", "name", "role", "found by", "body", box=None)
    for node in report["nodes"]:
        body, described = bodies.get(node["index"]), ""
        if body:
            length = math.dist(body["start"], body["end"]) + 2 * body["radius"]
            described = (
                f"{ragdoll['mass'] * body['mass_share'] / shares:.3g} kg, {length:.2f} × {2 * body['radius']:.2f} m"
            )
        parent = "" if node["parent"] is None else str(node["parent"])
        role = roles.get(node["index"], "")
        source = report["role_sources"].get(role, "")
        nodes.add_row(str(node["index"]), parent, _plain(node["name"] or ""), role, source, described)
    for table in (clips, nodes):
        console.print()
        console.print(table)
    if ragdoll:
        console.print(f"\nragdoll: {len(bodies)} bodies, {ragdoll['mass']:.3g} kg")
    for warning in report["warnings"]:
        console.print(_plain(f"warning: {warning}"), style="yellow")
