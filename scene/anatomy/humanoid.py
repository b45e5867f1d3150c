"""A reading of a skeleton as a trunk with two legs and two arms."""

from dataclasses import dataclass

import numpy as np

from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.anatomy.roles import ARM, LEG, ROLES, SIDES, Source
from poseblend.scene.kernel import Array


@dataclass(frozen=True)
class Limb:
    """A toy's has only its first bone."""

    upper: int
    lower: int | None = None
    end: int | None = None

    @property
    def bones(self) -> list[int]:
        return [bone for bone in (self.upper, self.lower, self.end) if bone is not None]


Sides = tuple[Limb, Limb]  # Left and right, once that is known.


def limb_roles(legs: Sides, arms: Sides) -> dict[str, int]:
    return {
        f"{side}_{part}": bone
        for parts, limbs in ((ARM, arms), (LEG, legs))
        for side, limb in zip(SIDES, limbs, strict=True)
        for part, bone in zip(parts, (limb.upper, limb.lower, limb.end), strict=True)
        if bone is not None
    }


@dataclass(frozen=True)
class Humanoid:
    """Its methods take `positions` of shape (poses, nodes, 3), and give a value for each pose."""

    roles: dict[str, int]
    sources: dict[str, Source]

    def __post_init__(self) -> None:
        for name, values in (("roles", self.roles), ("sources", self.sources)):
            object.__setattr__(self, name, {role: values[role] for role in ROLES if role in self.roles})

    def has(self, part: str) -> bool:
        return all(f"{side}_{part}" in self.roles for side in SIDES)

    def pair(self, positions: Array, part: str) -> Array:
        """The left and the right bone of a kind, as (poses, 2, 3)."""
        return np.asarray(positions[:, [self.roles[f"{side}_{part}"] for side in SIDES]])

    def both(self, positions: Array, part: str) -> Array:
        """The point between them."""
        return np.asarray(self.pair(positions, part).mean(axis=1))

    def leftward(self, positions: Array, part: str = "upper_leg") -> Array:
        """From the right bone of a kind to the left one. Where those coincide, the other limbs tell."""
        own, arms, legs = (-np.diff(self.pair(positions, each), axis=1)[:, 0] for each in (part, ARM[0], LEG[0]))
        return np.asarray(own + 1e-6 * (arms + legs))

    def trunk(self, positions: Array) -> Array:
        return self.both(positions, "upper_arm") - self.both(positions, "upper_leg")

    def straightness(self, positions: Array, down_to: str = "lower_leg") -> Array:
        """Near 1 where the legs carry on the line of the trunk. A quadruped's stand square to it."""
        if not self.has(down_to):
            return self.straightness(positions) if down_to == "foot" else np.ones(len(positions))
        legs = unit(self.pair(positions, "upper_leg") - self.pair(positions, down_to))
        return np.asarray((legs.mean(axis=1) * unit(self.trunk(positions))).sum(axis=1))

    def uprightness(self, positions: Array, up: Array) -> Array:
        """From -1 to 1."""
        knees = self.both(positions, "lower_leg" if self.has("lower_leg") else "upper_leg")
        return np.asarray(unit(self.both(positions, "upper_arm") - knees) @ up)

    def length(self, positions: Array, *roles: str) -> float:
        """The most, in any pose, from bone to bone through those of these roles that it has."""
        steps = np.diff(positions[:, [self.roles[role] for role in roles if role in self.roles]], axis=1)
        return float(np.linalg.norm(steps, axis=2).sum(axis=1).max())
