"""The public API shows itself: to `help()`, to autocomplete, to a type checker and in its reference."""

import ast
import inspect
import os
import re
import subprocess
import sys

import pytest
from pydantic import BaseModel

import poseblend
from poseblend import Actor, BodySpec, Invalid, PhysicsWorld, Recorder, RigidBody, Take, Transform, load_asset
from poseblend.baking.options import FileOptions, TakeOptions
from poseblend.commands.payloads import JointPatch
from poseblend.physics.characters.actor_spec import ActorSpec
from poseblend.physics.characters.specs import BoneBlend
from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.physics.specs import WorldSpec
from poseblend.scene.animation.specs import LayerPlay
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.values import Spec
from scripts.api_members import declarations, exports, members
from scripts.make_api_reference import PAGE, reference
from tests.support.rigs import ROOT
from tests.support.worlds import body
from tests.test_manual import PAGES, python_in

EXPORTS = {each.name: each for _, each in exports()}
CLASSES = {name: getattr(poseblend, name) for name, each in EXPORTS.items() if isinstance(each.source, ast.ClassDef)}


def functions():
    """Each public function, method, property and constructor, as it is written."""
    yield from ((name, each.source) for name, each in EXPORTS.items() if isinstance(each.source, ast.FunctionDef))
    for name, cls in CLASSES.items():
        made = [] if issubclass(cls, Exception) else [declarations(cls).get("__init__")]  # Users only catch errors.
        for each in filter(None, [*members(cls).values(), *made]):
            if isinstance(each.source, ast.FunctionDef):
                yield f"{name}.{each.name}", each.source


def test_the_stub_exports_all_that_it_imports():
    stub = ast.parse((ROOT / "poseblend" / "__init__.pyi").read_text())
    assert sorted(ast.literal_eval(stub.body[-1].value)) == sorted(EXPORTS) == sorted(poseblend.__all__)


def test_everything_public_has_a_docstring():
    bare = [name for name in EXPORTS if not EXPORTS[name].doc]
    for name in CLASSES:
        bare += [f"{name}.{each.name}" for each in members(CLASSES[name]).values() if not each.doc]
    assert bare == []


def test_every_parameter_is_named_and_typed():
    loose = []
    for name, function in functions():
        parameters = [*function.args.args, *function.args.kwonlyargs, *filter(None, [function.args.vararg])]
        types = [ast.unparse(each.annotation) for each in parameters if each.arg not in ("self", "cls")]
        if function.args.kwarg or any("Any" in each.split(" | ") for each in types):
            loose.append(name)
    assert loose == []


def test_a_list_of_arguments_in_a_docstring_is_complete():
    for name, function in functions():
        doc = EXPORTS[name.split(".")[0]].doc if function.name == "__init__" else ast.get_docstring(function) or ""
        if listed := re.findall(r"^    (\w+): ", doc.partition("Args:")[2], re.MULTILINE):
            parameters = [each.arg for each in (*function.args.args, *function.args.kwonlyargs) if each.annotation]
            assert listed == parameters, name


def test_the_types_that_come_back_are_exported():
    hints = [function.returns for _, function in functions()]
    hints += [getattr(each.source, "annotation", None) for cls in CLASSES.values() if not issubclass(cls, BaseModel)
              for each in members(cls).values()]  # fmt: skip
    named = {word for hint in filter(None, hints) for word in re.findall(r"\b[A-Z]\w*", ast.unparse(hint))}
    assert named - EXPORTS.keys() <= {"Any", "Array", "C", "Callable", "ClassVar", "Literal", "None", "Self"}


@pytest.fixture(scope="module")
def samples():
    with PhysicsWorld(ground=True) as world:
        node, rigid = body(world, "ball", authority="blended")
        actor = world.add_actor("mannequin", clip="walk")
        target, take = node.get_component(poseblend.PoseTarget), Recorder(world).take()
        made = [world, world.scene, node, node.transform, Transform(), node.transform.rotation, target, rigid]
        made += [actor, actor.asset, world.snapshot(), Recorder(world), take, world.step(), rigid.linear_velocity]
        yield {type(each).__name__: each for each in made}


def test_autocomplete_offers_only_what_is_documented(samples):
    for each in [*CLASSES.values(), *samples.values()]:
        cls = each if isinstance(each, type) else type(each)
        foreign = {name for base in cls.__mro__ if not base.__module__.startswith("poseblend") for name in dir(base)}
        assert {name for name in dir(each) if name[0] != "_"} - foreign <= members(cls).keys(), cls


def test_a_guessed_attribute_is_not_offered_but_says_where_to_look(samples):
    for name, guess, advice in [("Node", "position", "transform"), ("RigidBody", "velocity", "linear_velocity")]:
        assert guess not in dir(samples[name]) + dir(CLASSES[name])
        with pytest.raises(AttributeError, match=advice):
            setattr(samples[name], guess, (1, 2, 3))


@pytest.mark.parametrize(
    ("function", "spec", "others"),
    [
        (PhysicsWorld, WorldSpec, {"scene"}),
        (PhysicsWorld.add_actor, ActorSpec, {"asset"}),
        (PhysicsWorld.update_joint, JointPatch, {"joint_id"}),
        (PhysicsWorld.raycast, Ray, set()),
        (PhysicsWorld.sphere_cast, SphereCast, set()),
        (PhysicsWorld.overlap, Overlap, set()),
        (RigidBody, BodySpec, set()),
        (RigidBody.update, BodySpec, set()),
        (Actor.play, LayerPlay, set()),
        (Actor.blend, BoneBlend, set()),
        (load_asset, AssetOptions, {"source", "limits"}),
        (Take.arrays, TakeOptions, set()),
        (Take.to_bytes, FileOptions, {"format"}),
        (Take.save, FileOptions, {"path"}),
    ],
    ids=lambda value: getattr(value, "__qualname__", ""),
)
def test_a_signature_has_the_fields_and_defaults_of_its_spec(function, spec, others):
    parameters = inspect.signature(function).parameters
    assert parameters.keys() - {"self"} == spec.model_fields.keys() | others
    for name, field in spec.model_fields.items():
        assert parameters[name].default in (field.default, ..., inspect.Parameter.empty), name


def test_each_spec_declares_a_constructor_with_its_fields():
    for cls in CLASSES.values():
        if issubclass(cls, Spec):
            (declared,) = [each.body[0].args for each in EXPORTS[cls.__name__].source.body if isinstance(each, ast.If)]
            required = {
                arg.arg: not default for arg, default in zip(declared.kwonlyargs, declared.kw_defaults, strict=True)
            }
            assert required == {name: field.is_required() for name, field in cls.model_fields.items()}, cls


def test_each_field_of_a_body_is_a_property_that_can_be_set():
    assert all(hasattr(getattr(RigidBody, name), "__set__") for name in BodySpec.model_fields)


def test_a_misspelt_keyword_is_invalid_and_changes_nothing(samples):
    world, rigid, actor, take = (samples[name] for name in ("PhysicsWorld", "RigidBody", "Actor", "Take"))
    before, ray = (world.checksum(), len(world.scene)), ((0, 0, 0), (0, 1, 0))
    for call, meant in [
        (lambda: PhysicsWorld(gravty=(0, 0, 0)), "gravity"),
        (lambda: world.add_actor("mannequin", postion=(0, 0, 0)), "position"),
        (lambda: world.update_joint("joint", motr=None), "motor"),
        (lambda: world.raycast(*ray, sensor=True), "sensors"),
        (lambda: world.sphere_cast(*ray, 1, msk=1), "mask"),
        (lambda: world.overlap({"type": "sphere", "radius": 1}, ray[0], msk=1), "mask"),
        (lambda: RigidBody(collider=[]), "colliders"),
        (lambda: rigid.update(mass=2, sensr=True), "sensor"),
        (lambda: actor.play("run", sped=2), "speed"),
        (lambda: actor.blend(strenght=0), "strength"),
        (lambda: load_asset("mannequin", units="cm"), "unit"),
        (lambda: take.arrays(fsp=30), "fps"),
        (lambda: take.to_bytes("npz", actr="a"), "actor"),
        (lambda: take.save("never.npz", tolerence=1), "tolerance"),
        (lambda: Transform(positon=(1, 2, 3)), "position"),
    ]:
        with pytest.raises(Invalid, match=f"Did you mean {meant}?"):
            call()
    assert (world.checksum(), len(world.scene)) == before
    with pytest.raises(TypeError, match="asset"):
        world.add_actor()


def test_the_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python -m scripts.make_api_reference"


# Under --strict an ignore that is not needed is an error, so each of these marks a mistake that mypy must catch.
TYPED_USE = """
from typing import assert_type
import numpy as np
import poseblend as p

world = p.PhysicsWorld(gravity=np.zeros(3))
node, body = world.scene.create_node(position=[0, 1, 2]), p.RigidBody(colliders=[{"shape": p.Box(size=[1, 1, 1])}])
node.transform.position = body.linear_velocity = node.transform.scale
node.motion = body.drive = {}
body.linear_velocity[0] = body.angular_velocity.x = 1.5
assert_type(body.colliders, tuple[p.Collider, ...])
for event in world.step().events:
    if event.type == "hit":
        assert_type(event, p.HitEvent)
        event.impluse  # type: ignore[attr-defined]
    elif event.type == "collision_start":
        assert_type(event.impulse, float)
if (hit := world.raycast((0, 0, 0), (0, 1, 0))) and hit.actor:
    assert_type(hit.bone_index, int)
if (joint := world.joint("door")).type == "spring":
    assert_type(joint.stiffness, float)
world.add_actor("mannequin", clp="walk")  # type: ignore[call-arg]
world.actor("hero").play(root_motion="all")  # type: ignore[arg-type]
p.Sphere(radius=1, raduis=1)  # type: ignore[call-arg]
p.HingeJoint(a=node, axis=np.ones(3), motor={"speed": 1})
body.sensor = "yes"  # type: ignore[assignment]
node.position = (1, 2, 3)  # type: ignore[attr-defined]
"""


def test_a_users_mypy_passes_the_manual_and_catches_mistakes(tmp_path):
    pytest.importorskip("mypy", reason="make lint installs it")
    programs = {f"page_{page.stem}.py": "\n".join(python_in(page)) for page in PAGES}
    programs |= {f"example_{path.name}": path.read_text() for path in (ROOT / "examples").glob("*.py")}
    for name, code in (programs | {"typed_use.py": TYPED_USE}).items():
        (tmp_path / name).write_text(code)
    # As for an installed package: no plugin, and no reports from inside it.
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "--follow-imports=silent", "."]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"MYPYPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
