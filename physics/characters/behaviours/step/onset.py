"""When a stagger starts, and when it is cut short."""

import math

from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.behaviours.step.pushes import answer_push
from poseblend.physics.characters.behaviours.step.records import (
    CONTROLLER_ROW,
    FOOTING_ROW,
    IDLE,
    JOINING,
    TRIPPED,
    Steps,
    announce,
    has_feet,
)
from poseblend.physics.characters.behaviours.step.senses import is_shoved
from poseblend.physics.characters.behaviours.step.stance import start_catching
from poseblend.physics.characters.behaviours.step.surroundings import around
from poseblend.physics.characters.behaviours.step.takeover import can_step, take_from_controller, take_over_body
from poseblend.physics.characters.behaviours.step.trips import is_hurdle, trip
from poseblend.physics.characters.controller.records import Controllers
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import ANIMATED, REACTING
from poseblend.physics.level.survey import Nearby, Surfaces
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import refresh
from poseblend.scene.kernel import Floats, Ints, Ints2, kernel
from poseblend.scene.maths.vectors import ZERO, put, vec

_PERSON_LEG, _EARTH = 0.9, 9.81  # m and m/s².


@kernel
def lose_balance(
    nodes: Nodes,
    steps: Steps,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    footings: Footings,
    controllers: Controllers,
    bodies: Bodies,
    unsteady: Ints,
    ties: Ints2,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
    gravity: float,
    dt: float,
) -> None:
    """Before anything else places their feet. It also ends the stagger of one that has fallen, or was teleported."""
    for row in unsteady:
        own, character, ragdoll = steps[row], characters[row], ragdolls[row]
        at, steering, hips = ties[row, FOOTING_ROW], ties[row, CONTROLLER_ROW], vec(character.limbs[0].animated.end)
        is_up = character.state == ANIMATED or character.state == REACTING
        is_up &= steering < 0 or (controllers[steering].grounded and controllers[steering].started)
        refresh(nodes, character.node)
        was_put = nodes[character.node].world_jumps != own.seen_jumps or own.steered != (steering >= 0)
        if own.mode != IDLE and (was_put or not is_up or not own.body.has_legs):
            own.mode, character.senses.off_balance = IDLE, False
            if at >= 0:
                footings[at].placed = False
        own.seen_jumps, own.steered = nodes[character.node].world_jumps, steering >= 0
        own.body.scale = abs(nodes[character.node].world[8])
        own.leg = own.body.leg_length * own.body.scale
        own.tempo = math.sqrt(own.leg / _PERSON_LEG * _EARTH / gravity)
        is_stepping = own.mode != IDLE and own.mode != JOINING
        stumbles = own.strides[0].caught or own.strides[1].caught or own.strides[0].skids or own.strides[1].skids
        is_new = False
        if is_up and (stumbles or (not is_stepping and is_shoved(own, character))):
            near = around(nodes, tree, order, Nearby(surfaces, data, rows), bodies, own, ragdoll.mass, hips)
            caught = int(own.strides[1].caught)
            trips = own.strides[caught].caught and is_hurdle(
                near, own, own.strides[caught], vec(ragdoll.limbs[0].frame)
            )
            slips = own.strides[0].skids or own.strides[1].skids
            wants = trips or slips or is_shoved(own, character)
            if wants and not is_stepping and can_step(nodes, own, character, links[ragdoll.links :]):
                was_placed = has_feet(own)
                is_stepping = take_over_body(nodes, near, own, character, ragdoll, links, footings, at, dt)
                is_new = is_stepping and not (trips or slips)
                if is_stepping and steering >= 0 and not was_placed:
                    take_from_controller(own, controllers[steering])
            if is_stepping and trips:
                start_catching(own)
                announce(own, characters, row, caught, TRIPPED)
                trip(own, caught, character, ragdoll)
            for side in range(2 if is_stepping else 0):
                if own.strides[side].skids:
                    own.body.feet[side].swing.under_way = False
                    put(own.strides[side].slide, vec(own.velocity))
        if is_stepping:
            answer_push(own, character, ragdoll, links, controllers, steering, is_new)
        put(own.push, ZERO)
        put(own.resistance, ZERO)
        for side in range(2):
            own.strides[side].caught = own.strides[side].skids = False
        if at >= 0:
            footings[at].lent = has_feet(own)
