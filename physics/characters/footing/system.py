"""Which actors keep their feet on the ground: those with a controller, and others for as long as they need to."""

from collections.abc import Iterable

import numpy as np

from poseblend.physics.bodies.specs import ALL_GROUPS
from poseblend.physics.characters.footing import riding
from poseblend.physics.characters.footing.records import FOOTING
from poseblend.physics.characters.states import ANIMATED, FALLEN, REACTING
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import LEG, SIDES
from poseblend.scene.animation.soles import soles_of
from poseblend.scene.animation.strides import stance_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import ROTATION
from poseblend.scene.retargeting.physique import physique_of
from poseblend.scene.storage.table import Attachments, Derived

STEP_HEIGHT = 0.2  # In heights.
_OWN_FLOOR = 0.06  # In heights. A clip whose feet are nearer to 0 has its floor there, and hovers or dips.
_LEVEL_GROUND = 1e-3  # In heights.
_UPRIGHT = 1e-6  # The most that the X and Z of an upright rotation come to.


@per_asset
def _footing_bones(asset: Asset) -> list[list[int]]:
    """The hips and the spine, and then each leg down to its toes. One that it lacks is -1."""
    roles = figure_of(asset).roles
    bones = [[roles["hips"], roles.get("spine", roles.get("chest")) or -1]]
    for side, sole in zip(SIDES, soles_of(asset), strict=False):
        toes = physique_of(asset).parts(side, "toes")[0] if sole.ball < sole.tip else -1
        bones.append([*(roles[f"{side}_{part}"] for part in LEG), toes])
    return bones


@per_asset
def _half_width(asset: Asset) -> float:
    """Of its shoes, from their ankles."""
    physique = physique_of(asset)
    bones = [bone for side in SIDES for bone in physique.parts(side, "foot", "toes")]
    return max(float(np.abs(physique.outline(bone)[:, 0]).max()) for bone in bones)


class Footings:
    """Actors go by the row of their node."""

    def __init__(self, characters: CharacterTables) -> None:
        self._characters, self._scene, self._graph = characters, characters.scene, characters.scene.graph
        self._animator = characters.scene.actors.animator
        self.table: Attachments[None] = Attachments(self._graph.journal, FOOTING, support=-1, spine=-1)
        tables = self.table, characters.table, self._animator.players
        self._unsteered, self._others = (
            Derived(lambda: [table.revision for table in tables], build)
            for build in (self._list_unsteered, self._list_others)
        )
        self._unlinked: dict[int, None] = {}  # Actors that have lost a bone.

    def add(self, actor: int, steered: bool) -> int:
        node = self._graph.fresh(actor)
        row = self.table.attach(actor, steered=steered, node_frame=node["world"][:7], node_jumps=node["world_jumps"])
        self.table[row]["feet"]["now"]["support"] = self.table[row]["feet"]["goal"]["support"] = -1
        self.link(actor)
        self.table[row]["step_height"] = STEP_HEIGHT * self.table[row]["stature"] * self.table[row]["scale"]
        return row

    def link(self, actor: int) -> None:
        """Fill in what follows from the rig and the ragdoll."""
        self.describe(self.table.edit(self.table.by_node[actor]), actor)

    def describe(self, footing: Row, actor: int) -> None:
        """The same, for a `FOOTING` that is kept anywhere."""
        asset, hips_row = self._scene.actors.asset_of(actor), self.locate(footing, actor)
        figure, soles = figure_of(asset), soles_of(asset)
        hips, built = figure.roles["hips"], self._characters.table.spec_of(actor)
        footing["whole"] = set(figure.skeleton.tree.subtree(hips)) <= set(asset.tree.subtree(hips))
        footing["facing"], footing["stature"] = figure.heading, figure.height
        footing["has_legs"] = bool(soles) and hips_row >= 0
        footing["group"], footing["mask"] = (built.spec.group, built.spec.mask) if built else (1, ALL_GROUPS)
        footing["leg_length"] = 0.5 * figure.height
        for leg, sole in zip(footing["legs"], soles, strict=False):
            rows = [leg["upper"], leg["lower"], leg["foot"]]
            for name, value in sole._asdict().items():
                leg[name] = value
            leg["half_width"], footing["leg_length"] = _half_width(asset), physique_of(asset).leg + sole.drop
            footing["has_legs"] &= min(rows) >= 0
            leg["loose"] = min(rows) < 0 or not {footing["hips"], *rows} <= set(self._graph.lineage(rows[-1]))

    def locate(self, footing: Row, actor: int) -> int:
        """The part of that which is the actor's own: its scale and its nodes. Gives the row of its hips, or -1."""
        actors = self._scene.actors
        rows, (trunk, *legs) = [*actors.bone_rows(actor).tolist(), -1], _footing_bones(actors.asset_of(actor))
        hips, footing["spine"] = rows[trunk[0]], rows[trunk[1]]
        footing["hips"], footing["scale"] = hips if hips >= 0 else actor, abs(self._graph.fresh(actor)["world"][8])
        for leg, bones in zip(footing["legs"], legs, strict=False):
            leg["upper"], leg["lower"], leg["foot"], leg["toes"] = (rows[bone] for bone in bones)
        return int(hips)

    def links(self, actors: Iterable[int]) -> Array:
        """For each: the rows of its footing, its player and its character, or -1."""
        tables = self.table, self._animator.players, self._characters.table
        return np.array([[table.by_node.get(actor, -1) for table in tables] for actor in actors], int).reshape(-1, 3)

    def floor_under(self, actor: int) -> float | None:
        characters, row = self._characters, self._characters.table.by_node.get(actor)
        if row is None or characters.table[row]["state"] in (ANIMATED, REACTING):
            return None
        tables = self._graph.nodes.rows, characters.table.rows, characters.ragdolls.table.rows
        return riding.floor_under(*tables, row, *characters.level.as_it_is())

    def keep(self, active: Array, has_platforms: bool) -> None:
        """Before constraints, for those with no controller. `active` are the disturbed characters."""
        for actor in sorted(self._unlinked.keys() & self.table.by_node.keys()):
            self.link(actor)
        self._unlinked.clear()
        characters, nodes = self._characters, self._graph.nodes.rows
        if len(active):
            active = active if has_platforms else active[characters.table.columns["state"][active] > FALLEN]
            for row in self._find_riders(active) if len(active) else ():
                self._start(characters.actor_of(row))
        if self.table.count and len(own := self._unsteered.get()):
            done = np.empty(len(own) + 1, np.int64)
            count = riding.keep_footing(
                nodes, self.table.rows, characters.table.rows, *self._animator.arrays(), own,
                *characters.level.arrays(), characters.dt, self._graph.tick, done,
            )  # fmt: skip
            for actor in done[:count].tolist():
                self.table.detach(actor)

    def got_up(self, actor: int) -> None:
        """Its feet go on from where the get-up has put them, unless that is on the level floor that its node is on."""
        if actor not in self.table.by_node:
            if self._is_on_own_floor(actor) or not self._start(actor):
                return
        elif not self.table[self.table.by_node[actor]]["steered"]:
            self.table[self.table.by_node[actor]]["level"] = self._floor_of_clip(actor)
        riding.adopt_pose(self._graph.nodes.rows, self.table.rows, self.table.by_node[actor])

    def forget(self, node: int) -> None:
        if node in self.table.by_node:
            self.table.detach(node)
        elif self.table.count and (owner := self._scene.actors.owner_of(node)):
            self._unlinked[owner[0]] = None

    def ragdoll_changed(self, actor: int) -> None:
        if actor in self.table.by_node:
            if self.table[self.table.by_node[actor]]["steered"] or actor in self._characters.table.by_node:
                self.link(actor)
            else:
                self.table.detach(actor)

    def restored(self) -> None:
        for actor, row in self.table.by_node.items():
            if not (self.table[row]["steered"] or actor in self._characters.table.by_node):
                raise ValueError("an actor keeps its footing with neither a controller nor a ragdoll")
            self.link(actor)

    def _start(self, actor: int) -> bool:
        x, _, z, _ = self._graph.fresh(actor)["world"][ROTATION]
        if abs(x) + abs(z) > _UPRIGHT or not figure_of(self._scene.actors.asset_of(actor)).roles:
            return False
        row = self.add(actor, steered=False)
        self.table[row]["level"] = self._floor_of_clip(actor)
        return True

    def _floor_of_clip(self, actor: int) -> float:
        """The height in the world at which the user's clip has its floor."""
        actors, playbacks, own = self._scene.actors, self._animator.playbacks, self._animator.own(actor)
        asset = actors.asset_of(actor)
        floor = stance_of(asset, actors.playable(actor, playbacks.specs[own])).floor
        floor *= abs(floor) > _OWN_FLOOR * figure_of(asset).height
        return float((self._graph.world_matrix(actor) @ (0.0, playbacks.travel_of(own)[0][1] + floor, 0.0, 1.0))[1])

    def _is_on_own_floor(self, actor: int) -> bool:
        characters, row = self._characters, self._characters.table.by_node[actor]
        tables = self._graph.nodes.rows, characters.table.rows, characters.ragdolls.table.rows
        least = _LEVEL_GROUND * characters.table[row]["height"]
        return bool(riding.unevenness(*tables, row, *characters.level.arrays()) < least)

    def _find_riders(self, active: Array) -> list[int]:
        characters, found = self._characters, np.empty(len(active) + 1, np.int64)
        candidates = self._others.get()[active]
        count = riding.find_riders(
            self._graph.nodes.rows, characters.table.rows, characters.ragdolls.table.rows, *self._animator.arrays()[:3],
            candidates[candidates[:, 1] >= 0], *characters.level.arrays(), found,
        )  # fmt: skip
        return list(found[:count].tolist())

    def _list_unsteered(self) -> Array:
        rows = self.table.rows
        return self.links(rows["node"][rows["alive"] & ~rows["steered"]].tolist())

    def _list_others(self) -> Array:
        """For each character its row, and its player's, or -1 if it has its footing already."""
        links = self.links(self._characters.table.rows["node"].tolist())
        return np.column_stack([np.arange(len(links)), np.where(links[:, 0] < 0, links[:, 1], -1)])
