"""What legs do besides giving way, as a rising body is fitted to the ground."""

import math

from poseblend.physics.articulation.records import Links
from poseblend.physics.characters.behaviours.get_up.records import Posed
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.quaternions import (
    NO_TURN,
    Quat,
    arc,
    from_turn,
    inverse,
    multiply,
    put_quat,
    quat,
    quat_at,
    rotate,
    slerp,
    to_turn,
    unrotate,
)
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    add,
    add_scaled,
    clamp,
    cross,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

_CAUGHT, _BRACED = 0.4, 100.0  # From so many radians of correction to twice that, a leg gets this much stiffer.
_STRAIGHT = 0.2  # The sine of a bend under which a knee goes by its hinge.
_SHORTEST = 0.5  # Of its length in the clip, that a leg is drawn up to.


@inline
def brace_legs(own: Row, character: Row, links: Links, posed: Posed, share: float) -> None:
    """A leg that is caught on its way under the body heaves that up, and so gets through."""
    for foot in range(character.count):
        index, lag = foot, 0.0
        while index > 0 and character.limbs[foot].foot:
            behind = multiply(inverse(quat(posed[index].goal)), quat(own.limbs[index].correction))
            lag, index = max(lag, length(to_turn(behind))), links[index].parent
        index, stiffness = foot, _BRACED ** (share * smoothstep(lag / _CAUGHT - 1.0))
        while index > 0 and lag > 0.0:
            put(posed[index].compliance, scaled(vec(posed[index].compliance), 1.0 / stiffness))
            index = links[index].parent


@inline
def _aim_for(limb: Row, turn: Quat) -> None:
    """`turn` is on the stage."""
    rotation = quat_at(limb.clip, 3)
    put_quat(limb.goal, multiply(inverse(rotation), multiply(turn, rotation)))


@inline
def draw_up_legs(own: Row, character: Row, links: Links, posed: Posed, share: float) -> None:
    """Set each limb's `goal`, for what contacts cannot do: bend a straight knee, and tilt a sole with the ground."""
    for index in range(character.count):
        put_quat(posed[index].goal, NO_TURN)
    for foot in range(character.count):
        lower = links[foot].parent
        if not character.limbs[foot].foot or lower <= 0 or links[lower].parent <= 0:
            continue
        upper = posed[links[lower].parent]
        thigh, shin = sub(vec(posed[lower].clip), vec(upper.clip)), sub(vec(posed[foot].clip), vec(posed[lower].clip))
        line, product = add(thigh, shin), max(length(thigh) * length(shin), 1e-30)
        wanted = add_scaled(line, unrotate(quat(own.lean), Y_AXIS), share * posed[foot].lift)
        hinge = rotate(multiply(quat_at(posed[lower].clip, 3), quat(links[lower].plug)), X_AXIS)
        axis = scaled(cross(thigh, shin), 1.0 / product)
        axis = unit(add_scaled(axis, hinge, 2.0 * max(_STRAIGHT - length(axis), 0.0)), hinge)
        span, cosine = clamp(length(wanted), _SHORTEST * length(line), length(line)), dot(thigh, shin) / product
        bent = clamp(cosine + (span * span - dot(line, line)) / (2.0 * product), -1.0, 1.0)
        bend = from_turn(scaled(axis, math.acos(bent) - math.acos(clamp(cosine, -1.0, 1.0))))
        swing = arc(add(thigh, rotate(bend, shin)), wanted)
        _aim_for(upper, swing)
        _aim_for(posed[lower], bend)
        down, normal = share * length(vec(posed[foot].normal)), unrotate(quat(own.lean), vec(posed[foot].normal))
        _aim_for(posed[foot], multiply(inverse(multiply(swing, bend)), slerp(NO_TURN, arc(Y_AXIS, normal), down)))
