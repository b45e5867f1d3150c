"""Spring bones as data, free of any file format. Lengths are in the asset's units, and points are local to a node."""

import math
from dataclasses import dataclass

from poseblend.scene.maths.vectors import ZERO, Vec

OUTSIDE, INSIDE, PLANE = range(3)


@dataclass(frozen=True)
class SpringShape:
    """A capsule that tips stay outside or inside. A plane goes through `start`, and faces `end`."""

    node: int
    start: Vec
    end: Vec
    radius: float
    kind: int = OUTSIDE
    allows_rest: bool = False  # A tip may stay as deep in it as the rest pose has it.


@dataclass(frozen=True)
class Sway:
    """A weight on a damped spring at the bone's animated tip. The bone has no inertia of its own, and feels this.

    A Verlet bone amplifies the swing of the one above it, so a chain of many either whips or is dead. Weights do not.
    """

    spring: float  # (ω · tick)².
    damping: float  # The share of its speed against the tip that it loses in a tick.
    pull: float  # On the bone, for each unit that the weight is off the tip.


@dataclass(frozen=True)
class SpringBone:
    """As in VRM, a pull is a speed: in each tick it moves the tip that far, on top of the tip's own motion."""

    node: int
    tip: Vec
    stiffness: float  # The pull along the animated bone.
    gravity: Vec  # The pull in the world.
    drag: float  # The share of its speed that the tip loses in a tick.
    radius: float
    sway: Sway | None = None
    support: Vec = ZERO  # A pull along the bone's own axes, which carries its weight in the rest pose.
    max_angle: float = math.pi


@dataclass(frozen=True)
class SpringChain:
    bones: tuple[SpringBone, ...]  # The topmost comes first.
    shapes: tuple[SpringShape, ...]
    center: int | None = None  # The node whose motion the bones do not feel.
    ground: bool = True
