"""What ragdolls and the joints on their limbs need to know of each other in a substep."""

from poseblend.physics.articulation.kinematics import point_velocity
from poseblend.physics.articulation.records import JOINT_SPRING, Links, Loads, Ragdolls, Touches
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import body_at, end_motion, is_dynamic, is_fixed, joint_ends
from poseblend.physics.joints.records import FIXED, SLIDER, SPRING, Joints
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, put_frame, to_outer
from poseblend.scene.maths.vectors import ZERO, Vec, distance, dot, length, put, vec

MOST_HELD = 0.2  # Of a ragdoll's mass. A dynamic body up to this is something that it holds.
_WELDED_INERTIA = 0.02  # Of a ragdoll's mass times its height squared.
_AT_ANCHOR = 3.0  # In a limb's radii. A touch this near to a joint would only fight it.
_IN_CONTACT = 0.01  # Metres.
_LIGHT_LIMB = 0.05  # Of its ragdoll's mass.
_ANCHOR_SLACK = 0.01  # Heights that a grip may press its limb into a floor by.


@inline
def is_held(bodies: Bodies, joint: Row, side: int) -> bool:
    """Whether the limb at that end has something light at the other."""
    other = 1 - side
    return is_dynamic(bodies, joint, other) and bodies[body_at(joint, other)].mass <= MOST_HELD * joint.limbs[side].mass


@kernel
def link_ends(joints: Joints, on_limbs: Ints, ragdolls: Ragdolls, present: Ints, loaded: Ints) -> None:
    """Chain together the ends on each ragdoll, and mark those that yield."""
    for row in present:
        ragdolls[row].first_end = -1
    for row in on_limbs:
        for side in range(2):
            end = joints[row].limbs[side]
            end.yields = False
            if end.ragdoll >= 0 and not (end.animated or joints[row].broken):
                end.following, ragdolls[end.ragdoll].first_end = ragdolls[end.ragdoll].first_end, 2 * row + side
    for row in loaded:
        at = ragdolls[row].first_end
        while at >= 0:
            end = joints[at // 2].limbs[at % 2]
            end.yields, at = not ragdolls[row].resting, end.following


@kernel
def read_limbs(joints: Joints, on_limbs: Ints, ragdolls: Ragdolls) -> None:
    """Once the ragdolls have moved."""
    for row in on_limbs:
        for side in range(2):
            end = joints[row].limbs[side]
            if end.yields:
                limb = ragdolls[end.ragdoll].limbs[end.limb]
                put_frame(end.frame, frame(limb.frame))
                put(end.linear, point_velocity(limb, vec(limb.frame)))
                put(end.angular, vec(limb.angular))


@kernel
def weigh_held(
    joints: Joints, bodies: Bodies, ragdolls: Ragdolls, loaded: Ints, links: Links, all_loads: Loads
) -> None:
    """A joint's spring is tuned for the inertia that it has to turn, which takes in what the limbs below it hold."""
    for row in loaded:
        ragdoll = ragdolls[row]
        loads, at = all_loads[ragdoll.first_motor :], ragdoll.first_end
        for index in range(ragdoll.count):
            loads[index].inertia = 0.0
        while at >= 0:
            joint, side = joints[at // 2], at % 2
            above, at = joint.limbs[side].limb, joint.limbs[side].following
            while above > 0 and joint.kind != SPRING and is_held(bodies, joint, side):
                body = bodies[body_at(joint, 1 - side)]
                across = body.mass * distance(vec(body.frame), vec(ragdoll.limbs[above].frame)) ** 2
                loads[above].inertia += (body.inertia[0] + body.inertia[1] + body.inertia[2] + 2.0 * across) / 3.0
                above = links[ragdoll.links + above].parent


@kernel
def limit_blows(
    joints: Joints,
    on_limbs: Ints,
    bodies: Bodies,
    ragdolls: Ragdolls,
    links: Links,
    loads: Loads,
    touches: Touches,
    dt: float,
    meets: Ints,
) -> None:
    """An arm has only its `contact_limit` while what it holds meets something. `meets` is scratch, for each body."""
    meets[:] = 0
    for at in range(len(touches)):
        touch = touches[at]
        if touch.other_body >= 0 and touch.gap + dt * dot(vec(touch.velocity), vec(touch.normal)) < _IN_CONTACT:
            meets[touch.other_body] = 1
            if touch.ragdoll < 0:
                meets[touch.body] = 1
    for at in range(2 * len(on_limbs)):
        joint, side = joints[on_limbs[at // 2]], at % 2
        end = joint.limbs[side]
        if end.yields and is_held(bodies, joint, side) and meets[body_at(joint, 1 - side)]:
            ragdoll, above = ragdolls[end.ragdoll], end.limb
            while above > 0:
                load = loads[ragdoll.first_motor + above]
                load.limits[JOINT_SPRING], above = load.contact_limit, links[ragdoll.links + above].parent


@inline
def _pass_up(ragdoll: Row, links: Links, loads: Loads, index: int, point: Vec, force: float) -> None:
    while index >= 0:
        limb = ragdoll.limbs[index]
        loads[index].tension += force * max(distance(point, vec(limb.frame)), distance(point, vec(limb.centre)))
        point, index = vec(limb.frame), links[ragdoll.links + index].parent


@kernel
def pass_tension(
    joints: Joints, bodies: Bodies, ragdolls: Ragdolls, loaded: Ints, links: Links, all_loads: Loads
) -> None:
    """A pull passes from its limb through all those above it.

    A limb whose turning is locked to a grip is also given a large inertia that turns with the grip. That changes no
    result, but its wrist's limits then converge, where they would else take it to be light.
    """
    for row in loaded:
        ragdoll = ragdolls[row]
        loads, at = all_loads[ragdoll.first_motor :], ragdoll.first_end
        for index in range(ragdoll.count):
            loads[index].tension = loads[index].welded_inertia = 0.0
        for index in range(ragdoll.count):
            force = length(vec(loads[index].force))
            if force > 0.0:
                point = to_outer(frame(ragdoll.limbs[index].frame), vec(loads[index].point))
                _pass_up(ragdoll, links, loads, index, point, force)
        while at >= 0:
            joint, side = joints[at // 2], at % 2
            end = joint.limbs[side]
            if not joint.broken:
                _pass_up(ragdoll, links, loads, end.limb, joint_ends(bodies, joint)[side][0], joint.tension)
                is_welded = (joint.kind == FIXED or joint.kind == SLIDER) and not (joint.straining or joint.snagged)
                if is_welded and is_fixed(bodies, joint, 1 - side):
                    loads[end.limb].welded_inertia = _WELDED_INERTIA * ragdoll.mass * ragdoll.height**2
                    put(loads[end.limb].welded_spin, end_motion(bodies, joint, 1 - side, ZERO)[1])
            at = end.following


@inline
def _from_anchor(bodies: Bodies, joint: Row, side: int, links: Links, touch: Row) -> float:
    """In radii of the joined limb, or of the one that touches if that is thinner. `links` are the ragdoll's own."""
    radius = min(links[joint.limbs[side].limb].radius, links[touch.limb].radius)
    return float(distance(joint_ends(bodies, joint)[side][0], vec(touch.point)) / radius)


@inline
def _is_joined(joints: Joints, bodies: Bodies, ragdoll: Row, links: Links, touch: Row) -> bool:
    """Whether a joint keeps the two sides from meeting: its own limbs, others at its anchor, and all that is held."""
    at = ragdoll.first_end
    while at >= 0:
        joint, side = joints[at // 2], at % 2
        end, other, body = joint.limbs[side], joint.limbs[1 - side], body_at(joint, 1 - side)
        at = end.following
        if joint.collide or body != touch.other_body or other.ragdoll != touch.other_ragdoll:
            continue
        if is_held(bodies, joint, side) or (end.limb == touch.limb and (body >= 0 or other.limb == touch.other_limb)):
            return True
        if _from_anchor(bodies, joint, side, links[ragdoll.links :], touch) < _AT_ANCHOR:
            return True
    return False


@inline
def _ease(joints: Joints, bodies: Bodies, ragdoll: Row, links: Links, touch: Row) -> None:
    """A grip decides where its limb is. A floor that touches right there would wedge it, so that gives, and slides.

    So does the rest of a gripped hand and its forearm, which would else dig in and trip the body over them.
    """
    at, link = ragdoll.first_end, links[ragdoll.links + touch.limb]
    while at >= 0 and touch.other_body >= 0:
        joint, side = joints[at // 2], at % 2
        at, gripped = joint.limbs[side].following, joint.limbs[side].limb
        if joint.kind != SPRING and is_fixed(bodies, joint, 1 - side):
            away = _from_anchor(bodies, joint, side, links[ragdoll.links :], touch)
            is_gripped = touch.limb == gripped or touch.limb == links[ragdoll.links + gripped].parent
            if is_gripped and link.mass < _LIGHT_LIMB * ragdoll.mass:
                touch.friction = 0.0
            if away < _AT_ANCHOR:
                touch.friction = 0.0
                touch.slack = max(touch.slack, _ANCHOR_SLACK * ragdoll.height * min(_AT_ANCHOR - away, 1.0))


@kernel
def drop_joined_touches(joints: Joints, bodies: Bodies, ragdolls: Ragdolls, links: Links, touches: Touches) -> int:
    """Move the others to the front, and count them."""
    count = 0
    for at in range(len(touches)):
        if not _is_joined(joints, bodies, ragdolls[touches[at].ragdoll], links, touches[at]):
            _ease(joints, bodies, ragdolls[touches[at].ragdoll], links, touches[at])
            touches[count] = touches[at]
            count += 1
    return count
