import math

from poseblend import PhysicsWorld, apply_commands, load_asset
from poseblend.commands.reads.actors import actor_view
from poseblend.commands.reads.nodes import node_view
from poseblend.service.demo.director import Director
from poseblend.service.demo.yard import CAST, yard_commands


def perform(world, seconds):
    """Gives the events, and how far from the middle any character's hips got."""
    director = Director(world.dt, {clip.name: clip.duration for clip in load_asset("mannequin").clips})
    events, furthest = [], 0
    for _ in range(6 * seconds):
        commands = [each for name in CAST for each in director.direct(actor_view(world, name), node_view(world, name))]
        events += world.step().events  # On a server, too, the world moves on between the look and the command.
        apply_commands(world, commands)
        events += world.step(9).events
        furthest = max(furthest, *(math.hypot(*actor.poses()[0, [0, 2]]) for actor in world.actors))
    return events, furthest


def test_the_demo_shows_a_stagger_a_fall_and_a_get_up_by_itself_and_stays_in_view():
    with PhysicsWorld(ground=True) as world:
        apply_commands(world, yard_commands())
        events, furthest = perform(world, 60)
    sentry = [event for event in events if event.get("actor") == "sentry"]
    first = {kind: next(each.step for each in sentry if each.type == kind) for kind in ("recovered", "fell", "got_up")}
    assert first["recovered"] < first["fell"] < 600 and first["fell"] < first["got_up"]
    assert furthest < 7


def test_a_character_that_was_knocked_away_walks_back_to_its_act():
    with PhysicsWorld(ground=True) as world:
        apply_commands(world, yard_commands())
        acrobat = world.actor("acrobat")
        acrobat.hit("hips", (300, 250, 350))
        _, furthest = perform(world, 25)
        assert furthest > 6
        assert acrobat.clip in CAST["acrobat"].acts
        assert math.dist(acrobat.poses()[0, [0, 2]], CAST["acrobat"].home) < CAST["acrobat"].leash
