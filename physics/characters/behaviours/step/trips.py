"""A foot that something has caught."""

from poseblend.physics.characters.behaviours.step.stance import SWING_SECONDS, lift_foot, size_of
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.states import knock_down
from poseblend.physics.level.ground import cast_nearby, ground_below
from poseblend.physics.level.survey import Nearby
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.vectors import ZERO, Vec, add, add_scaled, dot, put, scaled, sub, unit, vec

# In heights.
_HIGHEST_HURDLE = 0.2  # It goes over anything higher head first.
_INSIDE, _PAST_SNAG = 0.015, 0.12  # How far behind what caught a foot it looks for its top, and for a wall.

_CAUGHT_SECONDS, _CLEARING = 0.1, 1.1  # A caught foot only rises for so long, and then takes so many swings.


@inline
def is_hurdle(near: Nearby, own: Row, stride: Row, hips: Vec) -> bool:
    """Whether what has caught a foot is no wall. If so, it is noted."""
    size, way = size_of(own), unit(level_part(scaled(vec(stride.snag_normal), -1.0)), ZERO)
    x, y, z = add_scaled(vec(stride.snag), way, _INSIDE * size)
    if cast_nearby(near, hips, way, 0.0, max(dot(sub((x, y, z), hips), way), 0.0) + _PAST_SNAG * size)[2] >= 0:
        return False
    put(own.hurdle, (x, max(ground_below(near, (x, hips[1], z), size)[0], y), z))
    put(own.hurdle_way, way)
    return True


@inline
def trip(own: Row, side: int, character: Row, ragdoll: Row) -> None:
    """The foot is lifted over what has caught it."""
    foot, stride = own.body.feet[side], own.strides[side]
    own.has_hurdle, height = True, foot.lift
    lift_foot(own, side, _CLEARING * SWING_SECONDS * own.tempo)
    held = level_part(sub(vec(ragdoll.limbs[stride.limb].frame), vec(character.limbs[stride.limb].animated.end)))
    put(stride.origin, add(vec(stride.origin), held))
    stride.wait, stride.head_start, foot.hover = _CAUGHT_SECONDS * own.tempo, height, 0.0
    if own.hurdle[1] - own.body.feet[1 - side].now.place[1] > _HIGHEST_HURDLE * size_of(own):
        knock_down(character)
