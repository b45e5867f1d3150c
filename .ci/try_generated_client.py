"""Plays, hits, casts a ray and downloads a take with the package `generated`, which openapi-python-client has made."""

import io
import sys

from generated import Client
from generated import models as m
from generated.api.actors import create_actor, get_ragdoll, hit, play, set_ragdoll
from generated.api.assets import get_asset_model, upload_asset
from generated.api.joints import create_joint
from generated.api.nodes import create_node, update_node
from generated.api.queries import raycast
from generated.api.recordings import download_take, start_recording
from generated.api.worlds import apply_commands, create_world, step
from generated.types import File

client = Client(sys.argv[1], raise_on_unexpected_status=True)
world = create_world.sync(client=client, body=m.NewWorld(ground=True)).id


def call(route, *names, **more):
    return route.sync(world, *names, client=client, **more)


asset = upload_asset.sync(
    client=client, body=File(io.BytesIO(get_asset_model.sync("mannequin", client=client).payload.read()))
)
assert asset.has_mesh and asset.roles["head"] > 0, asset

options = {"clip": "walk", "loop": False, "root_motion": m.NewActorRootMotion.NONE}
call(create_actor, body=m.NewActor(id="hero", asset="mannequin", ragdoll=m.RagdollSpec(), **options))
playback = call(play, "hero", body=m.PlayClip(speed=2)).playback
assert (playback.speed, playback.loop, playback.root_motion) == (2, False, "none"), playback
ragdoll = call(get_ragdoll, "hero")
assert call(set_ragdoll, "hero", body=ragdoll) == ragdoll

ball = m.BodySpec(colliders=[m.Collider(shape=m.Sphere(radius=0.2))], gravity_scale=0.5)
call(create_node, body=m.NewNode(id="ball", transform=m.TransformSpec(position=[4, 2, 0]), body=ball))
body = call(update_node, "ball", body=m.NodePatch(body=m.BodyPatch(mass=3))).body
assert (body.mass, body.gravity_scale, body.colliders[0].shape.radius) == (3, 0.5, 0.2), body
assert call(create_joint, body=m.HingeJoint(a="ball", motor=m.Motor(speed=1))).motor.speed == 1

call(start_recording, body=m.NewRecording())
found = call(raycast, body=m.Ray(origin=[0, 1.3, 5], direction=[0, 0, -1])).hit
assert isinstance(found, m.LimbRayHit) and found.actor == "hero", found
blow = {"bone": found.bone, "impulse": [0, 0, -30], "point": found.point}
assert call(hit, "hero", body=m.Hit(**blow)).bones[0].position
assert call(hit, "hero", body=m.Hit(**blow), short=True) == m.Short(id="hero")
assert call(hit, "nobody", body=m.Hit(**blow)).code == "actor_not_found"
results = call(apply_commands, body=[m.HitCommand(op="hit", actor="hero", **blow)]).results
assert isinstance(results[0], m.Actor), results

stepped = call(
    step, body=m.Step(steps=10, poses=["ball"], queries=[m.RaycastQuery(origin=[9, 1, 0], direction=[0, -1, 0])])
)
assert isinstance(stepped.events[0], m.HitEvent) and stepped.queries[0].hit.node == "@ground", stepped
assert stepped.poses["ball"].position[0] == 4
assert call(download_take).payload.read(4) == b"glTF"
assert call(download_take, format_=m.DownloadTakeFormat.BVH, actor="hero").payload.read(9) == b"HIERARCHY"
print("A client from openapi-python-client plays, hits, casts a ray and downloads a take.")
