"""What a substep did to each character: where its mass is, what holds it up, and what hit it."""

from poseblend.physics.articulation.collisions import FLOOR_SLOPE
from poseblend.physics.articulation.kinematics import centre_of_mass
from poseblend.physics.articulation.records import Links, Ragdolls, Touches, freeze
from poseblend.physics.bodies.feed import is_within
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies
from poseblend.physics.characters.records import Blows, Characters
from poseblend.physics.characters.states import FALLEN, IMPACT, OUT_OF_BOUNDS, knock_down
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, add_scaled, clamp, dot, length, put, vec

_LEAST_CLOSING_SPEED = 0.5  # m/s. A slower contact is a push, and no blow.
_LEAST_BLOW = 0.02  # Impulse over mass, in m/s, under which a contact causes no reaction.
_REPORT_SECONDS = 0.3  # Between two `hit` events from contacts.


@inline
def _feel(
    character: Row, mass: float, row: int, limb: int, touch: Row, sign: float, approach: float, blow: Row
) -> bool:
    """Fill in `blow` if the contact is one. `approach` is how fast the other side was coming."""
    senses, closing, speed = character.senses, -dot(vec(touch.velocity), vec(touch.normal)), touch.impulse / mass
    if closing <= _LEAST_CLOSING_SPEED or speed <= _LEAST_BLOW:
        return False
    if touch.impulse > length(vec(senses.impulse)):
        senses.impulse_limb = limb
        put(senses.impulse_point, vec(touch.point))
    put(senses.impulse, add_scaled(vec(senses.impulse), vec(touch.normal), sign * touch.impulse))
    if character.state != FALLEN and senses.since_report > _REPORT_SECONDS:
        character.notices |= IMPACT
        senses.since_report = 0.0
    blow.character, blow.limb, blow.speed = row, limb, speed
    blow.incoming = speed * clamp(approach / closing, 0.0, 1.0)
    return True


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
    dt: float,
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
        senses.since_report += dt
        if not character.notices & IMPACT:
            put(senses.impulse, ZERO)
        for index in range(character.count):
            character.limbs[index].touching = False
    count = 0
    for at in range(len(touches)):
        touch = touches[at]
        if touch.impulse <= 0.0 or touch.ragdoll == touch.other_ragdoll:
            continue
        character, approach = characters[touch.ragdoll], dot(vec(touch.other_velocity), vec(touch.normal))
        character.limbs[touch.limb].touching = True
        if touch.other_ragdoll < 0:
            kind, underfoot = bodies[touch.other_body].type, touch.normal[1] > FLOOR_SLOPE
            if underfoot and kind != DYNAMIC:
                character.senses.floor = touch.other_point[1]
                put(character.senses.floor_velocity, vec(touch.other_velocity))
                continue
            is_prop = kind == DYNAMIC and not (underfoot and character.limbs[touch.limb].foot)
            if not (is_prop or (kind != STATIC and approach > _LEAST_CLOSING_SPEED)):
                continue
        mass = ragdolls[touch.ragdoll].mass
        count += _feel(character, mass, touch.ragdoll, touch.limb, touch, 1.0, approach, blows[count])
        if touch.other_ragdoll >= 0:
            row, own_approach = touch.other_ragdoll, -dot(vec(touch.velocity), vec(touch.normal)) - approach
            other, mass = characters[row], ragdolls[row].mass
            other.limbs[touch.other_limb].touching = True
            count += _feel(other, mass, row, touch.other_limb, touch, -1.0, own_approach, blows[count])
    return count
