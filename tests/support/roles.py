"""Roles, written down briefly."""

from poseblend import load_asset
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import ARM, LEG, TRUNK
from tests.support.rigs import ROOT, rig


def sample(name):
    """A small file of the project's own, or else a real rig."""
    path = ROOT / "tests" / "fixtures" / name
    return load_asset(path) if path.exists() else rig(name)


def named_roles(asset):
    return {role: asset.names[bone] for role, bone in figure_of(asset.upright).roles.items()}


def spelt_out(bones, left="L", right="R"):
    """From the trunk's bones, an arm's and a leg's, with `-` for none and `*` for the side."""
    names = bones.split(",")
    roles = dict(zip(TRUNK, names, strict=False))
    for side, mark in (("left", left), ("right", right)):
        roles |= {f"{side}_{part}": name.replace("*", mark) for part, name in zip(ARM + LEG, names[4:], strict=False)}
    return {role: name for role, name in roles.items() if name != "-"}
