"""The kernels that pick, at little cost, the moves that are worth checking."""

import math

from poseblend.physics.bodies.continuous.paths import (
    Moves,
    outer_radius,
    path_of,
    set_path,
    swept_box,
    swing_rate,
    trusted_depth,
)
from poseblend.physics.bodies.continuous.rolling import may_roll
from poseblend.physics.bodies.publish import STATE_SIZE
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies, is_solid
from poseblend.scene.kernel import Floats, Floats2, Ints, kernel
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.quaternions import quat_at, turn_between
from poseblend.scene.maths.vectors import ZERO, add, length, put_at, scaled, sub, vec, vec_at

_CHECK_EVERY = 0.05  # The share of its trusted depth that a body moves before it is checked again.
_TRIPPING_TRAVEL = 0.004  # Metres in a substep, past which a mesh's inner edge can stop a body dead.


@kernel
def note_moves(bodies: Bodies, moves: Moves, data: Floats, rows: Ints, states: Floats, dt: float) -> bool:
    """Fill `moves`, given pybullet's `states` of the dynamic bodies in `rows`. Gives whether any needs checking."""
    anything = False
    for row in range(len(bodies)):
        body, move = bodies[row], moves[row]
        move.suspect = move.crowded = move.corrected = move.replaced = move.rewritten = False
        move.first_load = 0
        if body.alive and body.type != DYNAMIC:
            move.suspect = body.type != STATIC and (vec(body.linear) != ZERO or vec(body.angular) != ZERO)
            move.suspect = move.suspect and is_solid(data, body)
            linear, angular = (vec(body.linear), vec(body.angular)) if move.suspect else (ZERO, ZERO)
            set_path(move, (frame(body.frame), linear, angular), 0.0)
            anything |= move.suspect
    for index in range(len(rows)):
        body, move, at = bodies[rows[index]], moves[rows[index]], index * STATE_SIZE
        shift, turn = sub(vec_at(states, at), vec(body.frame)), ZERO
        if quat_at(states, at + 3) != quat_at(body.frame, 3):
            turn = turn_between(quat_at(body.frame, 3), quat_at(states, at + 3))
        travel = length(shift) + swing_rate(data, body, turn) * outer_radius(body)
        if length(vec(body.linear)) * dt > _TRIPPING_TRAVEL:  # An inner edge may have stopped it dead.
            travel = max(travel, length(vec(body.linear)) * dt)
        if not travel < math.inf:  # It is about to be stopped.
            shift, turn, travel = ZERO, ZERO, 0.0
        set_path(move, (frame(body.frame), scaled(shift, 1.0 / dt), scaled(turn, 1.0 / dt)), 0.0)
        move.travel, move.state = travel, at
        body.unchecked_travel += travel
        asleep = body.may_sleep and vec_at(states, at + 7) == ZERO and vec_at(states, at + 10) == ZERO
        if body.unchecked_travel > _CHECK_EVERY * trusted_depth(body) or (body.settling and not asleep):
            body.unchecked_travel, move.suspect = 0.0, is_solid(data, body)
            anything |= move.suspect
        anything = anything or may_roll(data, body, vec_at(states, at + 10))
    return anything


@kernel
def list_swept_boxes(bodies: Bodies, moves: Moves, data: Floats, dt: float, boxes: Floats2, rows: Ints) -> int:
    """List a box around the path of each solid body, and its row. Gives their count."""
    count = 0
    for row in range(len(bodies)):
        if is_solid(data, bodies[row]):
            centre, half = swept_box(data, bodies[row], path_of(moves, row, 0.0), dt, 0.0)
            put_at(boxes[count], 0, sub(centre, half))
            put_at(boxes[count], 3, add(centre, half))
            rows[count] = row
            count += 1
    return count
