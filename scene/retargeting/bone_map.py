"""A humanoid's bones by the names of VRM 1.0 in snake case. Besides the roles, they are shoulders, toes and fingers."""

import re
from dataclasses import dataclass

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.roles import SIDES

FINGERS = {"thumb": ("metacarpal", "proximal", "distal")} | dict.fromkeys(
    ("index", "middle", "ring", "little"), ("proximal", "intermediate", "distal")
)
_SHORTEST = 0.004  # In heights. A bone that is shorter only carries another.
_FURTHEST_TOE = 0.3  # In heights, from the ankle.


@dataclass(frozen=True)
class BoneMap:
    bones: dict[str, int]  # Without the spine and the neck, which can be of any length.
    spine: list[int]  # Above the hips, up to the bone that carries the arms.
    neck: list[int]  # From there to the head, without either.

    @property
    def nodes(self) -> list[int]:
        return list(dict.fromkeys([*self.bones.values(), *self.spine, *self.neck]))

    @property
    def chest(self) -> int:
        return self.spine[-1] if self.spine else self.bones["hips"]


def finger_parts(side: str, finger: str) -> list[str]:
    return [f"{side}_{finger}_{joint}" for joint in FINGERS[finger]]


def bone_map(figure: Figure) -> BoneMap:
    roles, asset = figure.roles, figure.skeleton.asset
    bones = {role: bone for role, bone in roles.items() if role not in ("spine", "chest")}
    chest = roles.get("chest", roles.get("spine", roles["hips"]))
    spine = [*_between(figure, roles["hips"], chest), chest] if chest != roles["hips"] else []
    neck = _between(figure, chest, roles["head"]) if "head" in roles else []
    taken = {*roles.values(), *spine, *neck}
    stated = {re.sub("([A-Z])", r"_\1", name).lower(): node for name, node in asset.skeleton.named_roles.items()}
    for side in SIDES:
        found = _shoulder(figure, chest, side) | _toes(figure, side) | _fingers(figure, side)
        if figure.sources.get(f"{side}_hand") == "file":
            parts = [
                f"{side}_shoulder",
                f"{side}_toes",
                *(part for each in FINGERS for part in finger_parts(side, each)),
            ]
            found = {part: stated[part] for part in parts if part in stated}
        below = set(figure.skeleton.tree.subtree(roles["hips"]))
        bones |= {part: bone for part, bone in found.items() if bone in below and bone not in taken}
        taken.update(found.values())
    return BoneMap(bones, spine, neck)


def _between(figure: Figure, above: int, below: int) -> list[int]:
    """From the top down."""
    lineage = list(figure.skeleton.tree.lineage(below))
    return lineage[1 : lineage.index(above)][::-1] if above in lineage else []


def _shoulder(figure: Figure, chest: int, side: str) -> dict[str, int]:
    arm, others = (figure.roles[f"{each}_upper_arm"] for each in sorted(SIDES, key=lambda each: each != side))
    shared = set(figure.skeleton.tree.lineage(others))
    own = [bone for bone in _between(figure, chest, arm) if bone not in shared]
    own = [bone for bone in own if figure.skeleton.gap(bone, arm) > _SHORTEST * figure.height]
    named = [bone for bone in own if names_of(figure.skeleton.asset)[bone].part in ("clavicle", "shoulder")]
    return {f"{side}_shoulder": (named or own)[0]} if own else {}


def _toes(figure: Figure, side: str) -> dict[str, int]:
    skeleton, foot, names = figure.skeleton, figure.roles.get(f"{side}_foot"), names_of(figure.skeleton.asset)
    ahead = [
        bone
        for bone in (skeleton.tree.subtree(foot)[1:] if foot is not None else ())
        if bone in skeleton.candidates and names[bone].is_plain
        if _SHORTEST < (skeleton.rest[bone] - skeleton.rest[foot]) @ figure.forward / figure.height < _FURTHEST_TOE
    ]
    named = [bone for bone in ahead if names[bone].part == "toe"] or ahead
    siblings = [bone for bone in named if skeleton.tree.parents[bone] == skeleton.tree.parents[named[0]]]
    return {f"{side}_toes": named[0]} if len(siblings) == 1 else {}


def _fingers(figure: Figure, side: str) -> dict[str, int]:
    skeleton, hand, names = figure.skeleton, figure.roles.get(f"{side}_hand"), names_of(figure.skeleton.asset)
    chains: dict[str, list[int]] = {}
    for bone in skeleton.tree.subtree(hand)[1:] if hand is not None else ():
        finger = _finger_named(names[bone].part, skeleton.asset.names[bone] or "")
        if finger and bone in skeleton.candidates and names[bone].is_plain:
            chain = chains.setdefault(finger, [])
            if not chain or chain[-1] in skeleton.tree.lineage(bone):
                chain.append(bone)
    found: dict[str, int] = {}
    for finger, chain in chains.items():
        assert hand is not None
        # A fourth bone is a marker at the tip, unless the first is in the palm, and so the longest by far.
        in_palm = len(chain) > 3 and skeleton.gap(chain[0], chain[1]) > skeleton.gap(hand, chain[0])
        found |= dict(zip(finger_parts(side, finger), chain[in_palm and finger != "thumb" :], strict=False))
    return found


def _finger_named(part: str | None, name: str) -> str | None:
    """Biped counts fingers from `Finger0`, with `Finger01` for its next joint. MakeHuman counts from `finger1-1`."""
    number = re.search(r"finger(\d)(-?)", name, re.IGNORECASE) if part == "finger" else None
    if number and (place := int(number[1]) - bool(number[2])) in range(len(FINGERS)):
        return list(FINGERS)[place]
    return part if part in FINGERS else None
