import math

import numpy as np
import pytest

from poseblend import PhysicsWorld, apply_commands
from poseblend.commands.reads.actors import actor_view
from poseblend.service.demo.director import direct
from poseblend.service.demo.level import CAST, DECK, level_commands


@pytest.fixture
def world():
    with PhysicsWorld(ground=True) as made:
        apply_commands(made, level_commands())
        yield made


def perform(world, seconds):
    """Gives the events, and each performer's places."""
    events, places = [], {name: [] for name in CAST}
    for _ in range(6 * seconds):
        lift = world.scene.node("lift").transform.world_position[1]
        commands = [each for name in CAST for each in direct(actor_view(world, name), lift)]
        events += world.step().events  # On a server, too, the world moves on between the look and the command.
        apply_commands(world, commands)
        events += world.step(9).events
        for name in CAST:
            places[name].append(world.actor(name).position)
    return events, {name: np.array(each) for name, each in places.items()}


def climbs(places):
    """The X of each place at which it passed half the deck's height on its way up."""
    return places[1:, 0][np.diff((places[:, 1] > DECK / 2).astype(int)) > 0]


def test_people_go_round_by_ramp_lift_and_stairs_and_the_ram_staggers_and_floors_the_sentry(world):
    events, places = perform(world, 50)
    lift = world.scene.node("lift").transform.world_position[0]
    assert len(climbs(places["walker"])) >= 3 and (climbs(places["walker"]) > 1).all()
    assert len(climbs(places["rider"])) >= 3 and climbs(places["rider"]) == pytest.approx(lift, abs=0.5)
    assert {event.actor for event in events if event.type in ("fell", "blocked")} == {"sentry"}
    sentry = [event.type for event in events if event.get("actor") == "sentry"]
    assert sentry.index("stepped") < sentry.index("recovered") < sentry.index("fell") < sentry.index("got_up")
    assert sentry.count("fell") == 2 and max(np.abs(each).max() for each in places.values()) < 5


@pytest.mark.parametrize("place", [(-1, 0, -5), (0, 0, -1.6), (-1, DECK, -3.3), (-7, 0, 4)])
def test_from_wherever_they_are_thrown_they_find_their_way_back(world, place):
    world.scene.node("ram").remove()
    for number, name in enumerate(CAST):
        world.actor(name).teleport(np.add(place, (0.6 * number, 0, 0)))
    _, places = perform(world, 36)
    assert len(climbs(places["walker"])) and len(climbs(places["rider"]))
    assert math.dist(places["sentry"][-1], CAST["sentry"].start) < 0.25


def test_a_rewind_plays_out_the_same_and_with_no_director_nobody_wanders_off(world):
    perform(world, 15)  # The sentry is down, away from its post.
    snapshot = world.snapshot()
    first = perform(world, 8)[1]
    world.restore(snapshot)
    again = perform(world, 8)[1]
    assert all(np.array_equal(first[name], again[name]) for name in CAST)
    world.step(1800)
    assert max(np.abs(actor.position).max() for actor in world.actors) < 5


def test_one_that_the_user_has_steered_stays_where_it_was_sent(world):
    perform(world, 1)
    world.actor("rider").move(to=(-4.5, 0, 0))
    assert math.dist(perform(world, 6)[1]["rider"][-1], (-4.5, 0, 0)) < 0.02
