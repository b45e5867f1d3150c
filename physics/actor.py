"""The handle on one actor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from poseblend.physics.characters.building.completion import warnings_about
from poseblend.physics.characters.controller.specs import ControllerSpec, GaitClips, Jump, Move, PlaceActor
from poseblend.physics.characters.specs import (
    BoneBlend,
    CharacterState,
    Fall,
    GetUpClips,
    Hit,
    RagdollBody,
    RagdollSpec,
    Reflexes,
    with_sources,
)
from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.specs import RootMotion, check_play, check_stop
from poseblend.scene.arguments import FilePath, SpecDict, Unset, VectorLike, checks_keywords, given, spec_fields
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import NotFound
from poseblend.scene.graph.node import Node
from poseblend.scene.kernel import Array
from poseblend.scene.maths.quaternions import about_y
from poseblend.scene.springs.specs import RemoveSpring, Spring, SpringCollider, SpringSpec
from poseblend.scene.values import ORIGIN, Checker, check_non_negative, check_vector

if TYPE_CHECKING:
    from poseblend.physics.simulation import Simulation
    from poseblend.physics.world import PhysicsWorld

_check_blend = Checker[BoneBlend](BoneBlend)
_check_hit = Checker[Hit](Hit)
_check_fall = Checker[Fall](Fall)
_check_ragdoll = Checker[RagdollSpec](RagdollSpec)
_check_controller = Checker[ControllerSpec](ControllerSpec)
_check_move = Checker[Move](Move)
_check_jump = Checker[Jump](Jump)
_check_place = Checker[PlaceActor](PlaceActor)
_check_spring = Checker[SpringSpec](SpringSpec)
_check_removal = Checker[RemoveSpring](RemoveSpring)


@dataclass(unsafe_hash=True)
class Actor:
    """An asset placed in a world. Made by `PhysicsWorld.add_actor`.

    Once its world is closed it can be read and removed. Other calls raise `world_closed`.
    """

    world: "PhysicsWorld"
    """The world that it is in."""
    node: Node
    """The node that places it. Its bones are below this one."""

    @property
    def id(self) -> str:
        """Its id, which is also that of its node."""
        return self.node.id

    @property
    def asset(self) -> Asset:
        """The asset that it was made from."""
        actors = self.world._simulation.scene.actors
        return actors.assets[str(actors.table.spec_of(self.node._row))]

    @property
    def state(self) -> CharacterState:
        """`animated`, `reacting`, `fallen` or `getting_up`."""
        return self.world._simulation.characters.state_of(self.node._row)

    @property
    def clip(self) -> str | int | None:
        """The name of the clip that is playing, or its index if it has no name. None is the rest pose."""
        return self.world._simulation.scene.actors.clip_label(self.node._row)

    @property
    def time(self) -> float:
        """Seconds into that clip."""
        return self.world._simulation.scene.actors.clip_time(self.node._row)

    @property
    def layers(self) -> dict[str, float]:
        """The weight that each layer over the base clip has now, by name, from the lowest up."""
        layers = self.world._simulation.scene.actors.layers
        return {name: layers.weight_now(row) for name, row in layers.of(self.node._row).items()}

    @property
    def position(self) -> Array:
        """Where it is, in metres in world space: on the floor under its hips. With a controller, that is its node."""
        simulation, row = self.world._simulation, self.node._row
        if simulation.is_steered(row):
            return np.array(self.node.transform.world_position)
        return np.array(simulation.scene.whereabouts(row).position())

    @property
    def heading(self) -> float:
        """The way that the figure faces, in radians about +Y from +Z toward +X, whichever way its file does."""
        simulation, row = self.world._simulation, self.node._row
        return simulation.scene.whereabouts(row).heading(as_node=simulation.is_steered(row))

    @property
    def height(self) -> float:
        """How tall it stands, in metres, at its node's present scale."""
        return figure_of(self.asset.upright).height * self._scale()

    @property
    def roles(self) -> dict[str, int]:
        """The index of the bone that has each role, such as `hips` or `left_hand`."""
        return dict(figure_of(self.asset.upright).roles)

    @property
    def warnings(self) -> list[str]:
        """What looks wrong about its asset, such as an implausible height."""
        return warnings_about(self.asset.upright, self._scale())

    @property
    def ragdoll(self) -> RagdollSpec | None:
        """Its ragdoll, with every value filled in. Assign a whole spec to change it, or None to remove it.

        A change keeps the character's state and controls. `update_ragdoll` changes single fields.
        """
        built = self.world._simulation.characters.table.spec_of(self.node._row)
        return built.spec if built else None

    @ragdoll.setter
    def ragdoll(self, spec: RagdollSpec | SpecDict | None) -> None:
        simulation = self._open()
        with simulation.scene.graph.journal.transaction():
            if spec is None:
                simulation.characters.remove_ragdoll(self.node._row)
            else:
                spec = with_sources(spec, simulation.scene.actors.lend)
                simulation.characters.set_ragdoll(self.node._row, _check_ragdoll(spec, "ragdoll"))
            simulation.ragdoll_changed(self.node._row)

    @checks_keywords
    def update_ragdoll(
        self,
        *,
        mass: float | Unset | None = ...,
        fall_speed: float | Unset = ...,
        fall_distance: float | Unset | None = ...,
        auto_get_up: bool | Unset = ...,
        get_up_clips: GetUpClips | SpecDict | Unset | None = ...,
        reflexes: Reflexes | SpecDict | Unset = ...,
        friction: float | Unset = ...,
        group: int | Unset = ...,
        mask: int | Unset = ...,
        report_contacts: bool | Unset = ...,
        bodies: Sequence[RagdollBody | SpecDict] | Unset | None = ...,
    ) -> None:
        """Change the given fields of its `RagdollSpec`, and nothing else. None works one out from the rig again.

        A dict of `reflexes` changes only those that it names.
        """
        spec = self._open().characters.spec_of(self.node._row)
        if isinstance(reflexes, Mapping):
            reflexes = {**dict(spec.reflexes), **reflexes}
        changes = given(
            mass=mass, fall_speed=fall_speed, fall_distance=fall_distance, auto_get_up=auto_get_up,
            get_up_clips=get_up_clips, friction=friction, group=group, mask=mask, report_contacts=report_contacts,
            reflexes=reflexes, bodies=bodies,
        )  # fmt: skip
        self.ragdoll = {**dict(spec), **changes}

    @property
    def controller(self) -> ControllerSpec | None:
        """Its controller, with every value filled in. Assign a whole spec to change it, or None to remove it."""
        return self.world._simulation.controllers.table.spec_of(self.node._row)

    @controller.setter
    def controller(self, spec: ControllerSpec | SpecDict | None) -> None:
        simulation = self._open()
        with simulation.scene.graph.journal.transaction():
            if spec is None:
                simulation.controllers.remove(self.node._row)
            else:
                spec = with_sources(spec, simulation.scene.actors.lend)
                simulation.controllers.set(self.node._row, _check_controller(spec, "controller"))

    @checks_keywords
    def update_controller(
        self,
        *,
        clips: GaitClips | SpecDict | Unset = ...,
        step_height: float | Unset | None = ...,
        max_slope: float | Unset = ...,
        turn_speed: float | Unset = ...,
        acceleration: float | Unset = ...,
        radius: float | Unset | None = ...,
        fall_height: float | Unset | None = ...,
    ) -> None:
        """Change the given fields of its `ControllerSpec`, and nothing else. None works one out from the rig again."""
        changes = given(clips=clips, step_height=step_height, max_slope=max_slope, turn_speed=turn_speed)
        changes |= given(acceleration=acceleration, radius=radius, fall_height=fall_height)
        self.controller = {**dict(self._open().controllers.spec_of(self.node._row)), **changes}

    @checks_keywords
    def move(
        self,
        velocity: VectorLike | None = None,
        *,
        to: VectorLike | None = None,
        speed: float | None = None,
        face: VectorLike | float | None = None,
    ) -> None:
        """Give its controller an order, which lasts until the next. With neither `velocity` nor `to`, it stops.

        Args:
            velocity: In m/s in world space, over whatever it stands on. Y is ignored.
            to: A point to go straight to, in metres in world space. It ends with an `arrived` event. Y is ignored.
            speed: With `to`, in m/s. By default that of its walk.
            face: A direction, or a heading in radians. By default it faces the way that it goes.
        """
        self._open().controllers.move(self.node._row, _check_move(spec_fields(Move, locals())))

    def jump(self, speed: float | None = None) -> None:
        """Jump at `speed` m/s upward, or by default 0.3 of its height. In the air, or while down, it does nothing."""
        self._open().controllers.jump(self.node._row, _check_jump({"speed": speed}))

    def teleport(self, position: VectorLike, heading: float | None = None) -> None:
        """Put the character and its node somewhere, upright. It keeps its state and its order.

        Args:
            position: On the floor under its hips, in metres in world space.
            heading: In radians. By default it stays as it is.
        """
        simulation, place = self._open(), _check_place({"position": position, "heading": heading})
        turn = (self.heading if place.heading is None else place.heading) - figure_of(self.asset.upright).heading
        with simulation.scene.graph.journal.transaction():
            if self.controller is None:
                simulation.scene.whereabouts(self.node._row).recall(exactly=True)
            self.node._place(place.position, about_y(turn))
        self.node.transform._notify()

    def bone(self, bone: int | str) -> Node:
        """The node of a bone, given by index, role or name. A role wins over a name."""
        index = find_bone(self.asset, bone, self.roles)
        if f"{self.id}.{index}" not in self.world.scene:
            raise NotFound("node_removed", f"Bone {index} of this actor was removed.")
        return self.world.scene.node(f"{self.id}.{index}")

    def poses(self) -> Array:
        """A (bones, 10) array of world position in metres, rotation and scale, by index. Removed bones are left out."""
        rows = self.world._simulation.scene.actors.bone_rows(self.node._row)
        return self.world._simulation.scene.graph.world_poses(rows[rows >= 0])

    def controls(self) -> dict[int, dict[str, float]]:
        """The `physics_weight`, `strength` and `pin` that `blend` has set, for each bone that has a body."""
        characters = self.world._simulation.characters
        if self.ragdoll is None:
            return {}
        row = characters.row_of(self.node._row)
        bones = characters.bones_of(row).tolist()
        values = characters.table.columns["limbs.controls.value"][row, : len(bones)].tolist()
        return {
            bone: {"physics_weight": weight, "strength": strength, "pin": pin}
            for bone, (weight, strength, pin) in zip(bones, values, strict=True)
        }

    @checks_keywords
    def play(
        self,
        clip: str | int | Unset | None = ...,
        *,
        clip_from: Asset | FilePath | bytes | None = None,
        layer: str | None = None,
        mask: int | str | Sequence[int | str] | Unset | None = ...,
        weight: float | Unset = ...,
        additive: bool | Unset = ...,
        loop: bool | Unset = ...,
        speed: float | Unset = ...,
        fade: float | Unset = ...,
        root_motion: RootMotion | Unset = ...,
        start: float | Unset = ...,
        end: float | Unset | None = ...,
    ) -> None:
        """Play a clip. With no clip, change the given options of the one that is playing, and keep its time.

        Args:
            clip: A name, an index, or None for the rest pose.
            clip_from: The asset that has the clip, or a path, bytes or `"mannequin"` to load. The clip is retargeted.
                Without `clip`, it plays the first that moves anything.
            layer: The name of a layer over the base clip, to play on or to change.
            mask: The bones that the layer moves, each with all below it. By default every bone.
            weight: How much of the layer shows, from 0 to 1. 1 by default.
            additive: Add the clip's changes from its first pose to the pose under the layer. False by default.
            loop: True by default. Otherwise it holds its last pose, with a `clip_ended` event.
            speed: 1 by default. Negative plays backward.
            fade: Seconds of crossfade from what was playing. 0 by default.
            root_motion: What carries over from one loop to the next. `translation` by default.
            start: Where to start in the clip, in seconds. 0 by default.
            end: Where to end in the clip, in seconds. By default its own end.
        """
        options = given(loop=loop, speed=speed, fade=fade, root_motion=root_motion, start=start, end=end)
        options |= given(layer=layer, mask=mask, weight=weight, additive=additive)
        scene = self._open().scene
        if clip is ... and clip_from is None:
            scene.actors.adjust(self.node._row, options)
            return
        with scene.graph.journal.transaction():
            source = None if clip_from is None else scene.actors.lend(clip_from)
            scene.actors.play(self.node._row, check_play({**given(clip=clip), "clip_from": source, **options}))

    def stop(self, layer: str, fade: float = 0.0) -> None:
        """Take a layer away, over `fade` seconds."""
        self._open().scene.actors.stop(self.node._row, check_stop({"layer": layer, "fade": fade}))

    @checks_keywords
    def blend(
        self,
        bone: int | str | None = None,
        *,
        physics_weight: float | None = None,
        strength: float | None = None,
        pin: float | None = None,
        fade: float = 0.0,
    ) -> None:
        """Set the ragdoll's controls for a bone and all below it. A control that is left out stays as it is.

        Args:
            bone: An index, a role or a name. None is every bone.
            physics_weight: How much of the simulation shows, from 0 to 1.
            strength: How hard the joints follow the clip, from 0 (limp) to 1.
            pin: How hard the hips and a planted foot are held to the clip's place in the world, from 0 to 1.
            fade: Seconds that the change takes.
        """
        fields = {"bone": bone, "physics_weight": physics_weight, "strength": strength, "pin": pin, "fade": fade}
        self._open().characters.blend(self.node._row, _check_blend(fields))

    def hit(self, bone: int | str, impulse: VectorLike, point: VectorLike | None = None) -> None:
        """Hit the ragdoll. The character reacts, and then recovers or falls.

        Args:
            bone: An index, a role or a name.
            impulse: In N·s, in world space. At 70 kg, 40 is a stagger and 300 is a fall.
            point: Where it lands, in metres in world space. By default the middle of that bone's body.
        """
        self._open().characters.hit(self.node._row, _check_hit({"bone": bone, "impulse": impulse, "point": point}))

    def apply_impulse(
        self,
        bone: int | str,
        impulse: VectorLike = ORIGIN,
        point: VectorLike | None = None,
        angular_impulse: VectorLike = ORIGIN,
    ) -> None:
        """As `hit`, with the arguments of a body's `apply_impulse`. All are in world space.

        Args:
            bone: An index, a role or a name.
            impulse: In N·s.
            point: Where it acts, in metres. By default the middle of that bone's body.
            angular_impulse: In N·m·s.
        """
        hit = _check_hit({"bone": bone, "impulse": impulse, "point": point})
        self._open().characters.hit(self.node._row, hit, check_vector(angular_impulse, "angular_impulse"))

    def apply_force(
        self,
        bone: int | str,
        force: VectorLike = ORIGIN,
        point: VectorLike | None = None,
        torque: VectorLike = ORIGIN,
        duration: float | None = None,
    ) -> None:
        """Push a bone, in world space. Forces on one limb that end together add up, and any other replaces them.

        Args:
            bone: An index, a role or a name.
            force: In N. A person of 70 kg stands against 400, and 800 pulls them over.
            point: Where it acts, in metres. It then moves with the limb. By default the middle of that bone's body.
            torque: In N·m.
            duration: In seconds. By default the next step.
        """
        self._open().loads.apply_force(
            self.node._row,
            _check_hit({"bone": bone, "impulse": ORIGIN}).bone,
            check_vector(force, "force"),
            None if point is None else check_vector(point, "point"),
            check_vector(torque, "torque"),
            self.world.dt if duration is None else check_non_negative(duration, "duration"),
        )

    def fall(self, protect: bool = False) -> None:
        """Fall, with the velocities that the clip gave it.

        Args:
            protect: A humanoid breaks its fall, whatever its `reflexes`. Otherwise it faints, and is limp.
        """
        self._open().characters.fall(self.node._row, _check_fall({"protect": protect}).protect)

    def get_up(self) -> None:
        """Get up from a fall, once it has landed, and go on with the clip that was playing. It ends with `got_up`."""
        self._open().characters.get_up(self.node._row)

    @property
    def springs(self) -> list[Spring]:
        """Its springs: those from a VRM file, and then those that were added."""
        return self.world._simulation.scene.springs.describe(self.node._row)

    @checks_keywords
    def add_spring(
        self,
        bone: int | str,
        *,
        stiffness: float | None = None,
        damping: float = 0.3,
        drag: float = 0.01,
        gravity: float = 1.0,
        sag: float = 0.0,
        max_angle: float = 1.0,
        radius: float | None = None,
        colliders: Sequence[SpringCollider | SpecDict] = (),
        collide_body: bool = True,
        collide_ground: bool = True,
        center: int | str | None = None,
    ) -> None:
        """Let a bone and those below it swing, as hair, a tail or a strip of cloth. It replaces their other springs.

        Args:
            bone: An index, a role or a name.
            stiffness: 0 is limp. By default 0.3 for a chain that hangs, and up to 1.5 for one that stands out.
            damping: How soon a swing dies away. From 1 up it does not swing back.
            drag: The share of its speed that the air takes in 1/60 s.
            gravity: A factor on the world's gravity.
            sag: At 0 the rest pose already allows for its weight. At 1 it droops from there.
            max_angle: Radians that each bone may turn from its animated pose.
            radius: Metres that it keeps from colliders. By default each bone's own thickness.
            colliders: Spheres and capsules to keep out of.
            collide_body: Keep out of capsules that are fitted to the character.
            collide_ground: Keep above the level that the character stands on.
            center: A bone whose motion it does not feel, such as the hips.
        """
        self._open().springs.add(self.node._row, _check_spring(spec_fields(SpringSpec, locals())))

    def remove_spring(self, bone: int | str | None = None) -> None:
        """Remove the springs that start at or below a bone. None removes all, those from the file too."""
        self._open().scene.springs.remove(self.node._row, _check_removal({"bone": bone}).bone)

    def remove(self) -> None:
        """Remove the actor, its bones and all that is below them from the scene."""
        with self.world._simulation.scene.graph.journal.transaction():
            for row in self.world._simulation.scene.actors.bone_rows(self.node._row).tolist():
                graph = self.world._simulation.scene.graph
                if row >= 0 and graph.nodes[row]["alive"] and self.node._row not in graph.lineage(row):
                    self.world._simulation.scene.handle(row).remove()  # It was moved out from under the actor.
            self.node.remove()

    def _scale(self) -> float:
        return abs(float(self.world._simulation.scene.graph.fresh(self.node._row)["world"][8]))

    def _open(self) -> "Simulation":
        """The simulation, for a call that changes it."""
        self.world._simulation.require_open()
        return self.world._simulation
