"""Where a ragdoll's limbs are and how they move, given its joints; and what that adds up to."""

from poseblend.physics.articulation.records import Links
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.maths.poses import chain, frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import quat, quat_at, rotate
from poseblend.scene.maths.vectors import ZERO, Vec, add, add_scaled, cross, dot, put, scaled, sub, vec, vec_at


@inline
def place_limbs(ragdoll: Row, links: Links) -> None:
    """Forward kinematics, from the root's position and each limb's relative rotation."""
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        own = vec(limb.offset) if index else vec(limb.frame), quat(limb.relative)
        put_frame(limb.frame, chain(frame(ragdoll.limbs[link.parent].frame), own) if index else own)
        put(limb.centre, to_outer(frame(limb.frame), vec(link.centre)))


@inline
def spread_velocities(ragdoll: Row, links: Links, speeds: Floats) -> None:
    """From the joints' velocities to each limb's own."""
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        linear, angular = vec(speeds), vec_at(speeds, 3 + 3 * index)
        put(limb.scratch.joint_spin, angular)
        if index:
            parent = ragdoll.limbs[links[ragdoll.links + index].parent]
            linear, angular = point_velocity(parent, vec(limb.frame)), add(angular, vec(parent.angular))
        put(limb.linear, add(linear, cross(angular, sub(vec(limb.centre), vec(limb.frame)))))
        put(limb.angular, angular)


@inline
def point_velocity(limb: Row, point: Vec) -> Vec:
    return add(vec(limb.linear), cross(vec(limb.angular), sub(point, vec(limb.centre))))


@inline
def spin_momentum(link: Row, limb: Row, spin: Vec) -> Vec:
    """I·ω, for a capsule."""
    axis = rotate(quat_at(limb.frame, 3), vec(link.axis))
    along = (link.inertia_along - link.inertia_across) * dot(axis, spin)
    return add_scaled(scaled(spin, link.inertia_across), axis, along)


@inline
def put_momentum(out: Row, arm: Vec, linear: Vec, angular: Vec) -> None:
    """Fill a `MOMENTUM`, for a limb whose centre is at `arm`."""
    put(out.linear, linear)
    put(out.angular, add(angular, cross(arm, linear)))


@inline
def add_momentum(total: Row, part: Row) -> None:
    put(total.linear, add(vec(total.linear), vec(part.linear)))
    put(total.angular, add(vec(total.angular), vec(part.angular)))


@inline
def centre_of_mass(ragdoll: Row, links: Links) -> tuple[Vec, Vec]:
    """Its place and its velocity."""
    centre, velocity = ZERO, ZERO
    for index in range(ragdoll.count):
        share, limb = links[ragdoll.links + index].mass / ragdoll.mass, ragdoll.limbs[index]
        centre, velocity = add_scaled(centre, vec(limb.centre), share), add_scaled(velocity, vec(limb.linear), share)
    return centre, velocity


@inline
def velocity_from_joints(ragdoll: Row, links: Links, speeds: Floats, index: int) -> Vec:
    """That of a limb's centre, if the joints had these velocities."""
    centre, velocity = vec(ragdoll.limbs[index].centre), vec(speeds)
    while index >= 0:
        velocity = add(velocity, cross(vec_at(speeds, 3 + 3 * index), sub(centre, vec(ragdoll.limbs[index].frame))))
        index = links[ragdoll.links + index].parent
    return velocity


@inline
def centre_velocity(ragdoll: Row, links: Links, speeds: Floats) -> Vec:
    """That of the centre of mass, if the joints had these velocities."""
    total = ZERO
    for index in range(ragdoll.count):
        share = links[ragdoll.links + index].mass / ragdoll.mass
        total = add_scaled(total, velocity_from_joints(ragdoll, links, speeds, index), share)
    return total


@inline
def angular_momentum(ragdoll: Row, links: Links) -> Vec:
    """About the centre of mass."""
    centre, velocity = centre_of_mass(ragdoll, links)
    total = ZERO
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        orbit = cross(sub(vec(limb.centre), centre), sub(vec(limb.linear), velocity))
        total = add(add_scaled(total, orbit, link.mass), spin_momentum(link, limb, vec(limb.angular)))
    return total


@inline
def add_whole_spin(ragdoll: Row, centre: Vec, spin: Vec) -> None:
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        put(limb.linear, add(vec(limb.linear), cross(spin, sub(vec(limb.centre), centre))))
        put(limb.angular, add(vec(limb.angular), spin))
