"""Commands that version 1 of the store logged, put so that they mean now what they meant then.

It measured some files at another height and gave some bones other roles. The store has what it found in each.
Its ragdolls had no reflexes, with which a character would end somewhere else.
"""

from collections.abc import Callable, Mapping
from typing import Any

from poseblend.physics.characters.building.completion import FALL_DISTANCE, completed, human_mass, mass_of
from poseblend.physics.characters.specs import NO_REFLEXES, RagdollSpec
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.options import MANNEQUIN, METRES_IN

Json = dict[str, Any]
_SAME_HEIGHT = 1e-9  # As a share.


def from_version_1(
    command: Json, world: PhysicsWorld, find_asset: Callable[[str], Asset], describe_then: Callable[[str], Json]
) -> Json:
    """`describe_then` gives the answer that an asset's upload got. Raises if the command's actor is not there."""
    is_new = command["op"] == "create_actor"
    if not is_new and "actor" not in command:
        return command
    if command["op"] == "set_ragdoll":
        command = command | {"reflexes": NO_REFLEXES}
    elif is_new and command.get("ragdoll") is not None:
        command = command | {"ragdoll": command["ragdoll"] | {"reflexes": NO_REFLEXES}}
    asset = find_asset(command["asset"]) if is_new else world.actor(command["actor"]).asset
    if asset.id == MANNEQUIN:
        return command
    then, now = describe_then(asset.id), figure_of(asset.upright).height
    natural = METRES_IN[asset.options.unit] if asset.options.unit else then["inferred"].get("metres_per_unit", 1.0)
    command, height = dict(_by_index(command, then["roles"])), then["height"] / natural  # In the file's units.
    if not (now > 0 and height > 0):
        return command
    if is_new:
        scale = natural if command.get("height") is None else command["height"] / height
        if abs(now - height) > _SAME_HEIGHT * height:
            command["height"] = min(max(scale * now, 0.01), 1000.0)
    else:
        scale = world.actor(command["actor"]).height / now
    ragdoll = command.get("ragdoll") if is_new else command if command["op"] == "set_ragdoll" else None
    if ragdoll is not None and len(then["roles"]) > 1:
        ragdoll["mass"] = ragdoll.get("mass") or human_mass(scale * height)
        ragdoll["fall_distance"] = ragdoll.get("fall_distance") or FALL_DISTANCE * scale * height
    elif ragdoll is not None and then["roles"] and not (ragdoll.get("mass") or ragdoll.get("bodies")):
        ragdoll["mass"] = mass_of(completed(asset.upright, RagdollSpec(), scale).bodies or ())  # Wings weighed in full.
    return command


def _by_index(value: Any, roles: Mapping[str, int]) -> Any:
    """A copy in which no bone is given by its role."""
    if isinstance(value, list):
        return [_by_index(each, roles) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: roles.get(each, each) if key in ("bone", "parent") and isinstance(each, str) else _by_index(each, roles)
        for key, each in value.items()
    }
