"""Joint limits as equations."""

from poseblend.physics.articulation.equations import System, begin, has_room, weigh
from poseblend.physics.characters.angles import joint_angles
from poseblend.physics.characters.dynamics import append_scratch
from poseblend.physics.characters.records import FALLEN, STRENGTH, Links
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.maths.quaternions import Quat, multiply, quat, quat_at, rotate
from poseblend.scene.maths.vectors import Vec, length, put_at, scaled, sub, vec

_NUDGE = 1e-6


@inline
def _slope(link: Row, relative: Quat, angles: Vec, nudge: Quat) -> Vec:
    return scaled(sub(joint_angles(link, multiply(nudge, relative)), angles), 0.5 / _NUDGE)


@inline
def add_limits(system: System, ragdoll: Row, links: Links, factors: Floats, dt: float) -> None:
    for index in range(1, ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        relative, half = quat(limb.relative), vec(link.half_range)
        angles = joint_angles(link, relative)
        driven = ragdoll.state != FALLEN and limb.controls[STRENGTH] > 0.05
        # A clip may go where it likes, so the limits of a joint that follows one take the clip in.
        clip = joint_angles(link, quat(limb.target_relative)) if driven else (0.0, 0.0, 0.0)
        if driven and (max(abs(clip[0]), abs(clip[2])) > 2.2 or abs(clip[1]) > 2.6):
            continue  # So far out, the angles mean little.
        spin = length(vec(limb.speeds))
        margin = 0.02 + dt * (spin + (0.0 if driven else 4.0 + 8.0 * ragdoll.fastest))
        slopes = (angles, angles, angles)
        measured = False
        for axis in range(3):
            leeway = 0.03 + 0.5 * spin * dt if driven else 0.0
            under = min(-half[axis], clip[axis] - leeway) - angles[axis]
            over = max(half[axis], clip[axis] + leeway) - angles[axis]
            if (under < -margin and over > margin) or not has_room(system, 1):
                continue
            if not measured:
                measured = True
                slopes = (
                    _slope(link, relative, angles, (_NUDGE, 0.0, 0.0, 1.0)),
                    _slope(link, relative, angles, (0.0, _NUDGE, 0.0, 1.0)),
                    _slope(link, relative, angles, (0.0, 0.0, _NUDGE, 1.0)),
                )
            gradient = rotate(
                quat_at(ragdoll.limbs[link.parent].frame, 3), (slopes[0][axis], slopes[1][axis], slopes[2][axis])
            )
            if length(gradient) > 10.0:
                continue
            ragdoll.scratch[: link.width] = 0.0
            put_at(ragdoll.scratch, link.width - 3, gradient)
            equation = begin(system)
            append_scratch(system, equation, ragdoll, link, factors)
            weigh(system, equation)
            equation.low, equation.high = min(under, 0.0) / dt, max(over, 0.0) / dt
            if not driven:
                recovery = 0.7 + 4.0 * ragdoll.fastest
                equation.push_low = min(0.5 * (under - 0.01) / dt, recovery)
                equation.push_high = max(0.5 * (over + 0.01) / dt, -recovery)
