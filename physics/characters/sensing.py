"""What a substep did to each character: where its mass is, what holds it up, and what hit it."""

from poseblend.physics.articulation.collisions import FLOOR_SLOPE
from poseblend.physics.articulation.kinematics import centre_of_mass
from poseblend.physics.articulation.records import Links, Ragdolls, Touches, freeze
from poseblend.physics.bodies.feed import is_within
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies
from poseblend.physics.characters.records import Blows, Characters
from poseblend.physics.characters.states import FALLEN, OUT_OF_BOUNDS, knock_down
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, add_scaled, clamp, dot, put, vec

_LEAST_CLOSING_SPEED = 0.5  # m/s. A slower contact is a push, and no blow.
_LEAST_BLOW = 0.02  # Impulse over mass, in m/s, under which a contact causes no reaction.


@inline
def _add_to_impact(character: Row, limb: int, touch: Row, is_first: bool, is_blow: bool) -> None:
    """A blow opens an impact, to which all that its cause does is then added, however slow."""
    impact, other_ragdoll = character.impact, touch.other_ragdoll if is_first else touch.ragdoll
    if is_blow and not impact.open and character.state != FALLEN:
        impact.open, impact.other_body, impact.other_ragdoll = True, touch.other_body, other_ragdoll
        impact.age = impact.since_report = impact.total = impact.strongest = 0.0
        put(impact.impulse, ZERO)
    if impact.open and (is_blow or (impact.other_body == touch.other_body and impact.other_ragdoll == other_ragdoll)):
        impact.push += touch.impulse
        put(impact.impulse, add_scaled(vec(impact.impulse), vec(touch.whole_impulse), 1.0 if is_first else -1.0))
        if touch.impulse > impact.strongest:
            impact.strongest, impact.limb = touch.impulse, limb
            put(impact.point, vec(touch.point))


@inline
def _feel(characters: Characters, ragdolls: Ragdolls, touch: Row, is_first: bool, blow: Row) -> bool:
    """For one side of a touch. Fills in `blow` if it is one."""
    row, limb = (touch.ragdoll, touch.limb) if is_first else (touch.other_ragdoll, touch.other_limb)
    closing, speed = -dot(vec(touch.velocity), vec(touch.normal)), touch.impulse / ragdolls[row].mass
    is_blow = closing > _LEAST_CLOSING_SPEED and speed > _LEAST_BLOW
    _add_to_impact(characters[row], limb, touch, is_first, is_blow)
    if is_blow:
        second_share = dot(vec(touch.other_velocity), vec(touch.normal)) / closing
        blow.character, blow.limb, blow.speed = row, limb, speed
        blow.incoming = speed * clamp(second_share if is_first else 1.0 - second_share, 0.0, 1.0)
    return bool(is_blow)


@inline
def _stop_runaway(character: Row, ragdoll: Row) -> None:
    """It goes back to the pose that was last shown, and stays until it is teleported or gets up."""
    if not ragdoll.stopped:
        knock_down(character)
        character.notices |= OUT_OF_BOUNDS
    ragdoll.stopped = character.output.adopts = True
    freeze(ragdoll)


@kernel
def sense(
    characters: Characters,
    ragdolls: Ragdolls,
    present: Ints,
    links: Links,
    bodies: Bodies,
    touches: Touches,
    bounds: float,
    blows: Blows,
) -> int:
    """After each substep. Lists the contacts that were blows, two at most for a touch, and counts them."""
    for row in present:
        character, ragdoll, senses = characters[row], ragdolls[row], characters[row].senses
        if not is_within(vec(ragdoll.limbs[0].frame), bounds):
            _stop_runaway(character, ragdoll)
        centre, velocity = centre_of_mass(ragdoll, links)
        put(senses.centre, centre)
        put(senses.velocity, velocity)
        for index in range(character.count):
            character.limbs[index].touching = False
    count = 0
    for at in range(len(touches)):
        touch = touches[at]
        if touch.impulse <= 0.0 or touch.ragdoll == touch.other_ragdoll:  # Within a ragdoll, or between bodies.
            continue
        character, approach = characters[touch.ragdoll], dot(vec(touch.other_velocity), vec(touch.normal))
        character.limbs[touch.limb].touching = True
        if touch.other_ragdoll < 0:
            kind = bodies[touch.other_body].type
            underfoot = dot(vec(touch.normal), vec(ragdolls[touch.ragdoll].up)) > FLOOR_SLOPE
            if underfoot and kind != DYNAMIC:
                put(character.senses.floor, vec(touch.other_point))
                put(character.senses.floor_velocity, vec(touch.other_velocity))
                continue
            is_prop = kind == DYNAMIC and not (underfoot and character.limbs[touch.limb].foot)
            if not (is_prop or (kind != STATIC and approach > _LEAST_CLOSING_SPEED)):
                continue
        count += _feel(characters, ragdolls, touch, True, blows[count])
        if touch.other_ragdoll >= 0:
            characters[touch.other_ragdoll].limbs[touch.other_limb].touching = True
            count += _feel(characters, ragdolls, touch, False, blows[count])
    return count
