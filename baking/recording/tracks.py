"""Who is in a recording. Each has columns of its own for the whole of it, however nodes come and go."""

from dataclasses import dataclass, field

import numpy as np

from poseblend.commands.reads.samples import Sampler
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.geometry.specs import Collider
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array


@dataclass
class Member:
    """A prop, or an actor and its bones."""

    id: str
    column: int
    colliders: tuple[Collider, ...] = ()
    asset: Asset | None = None
    bones: slice = field(default_factory=lambda: slice(0, 0))
    ragdoll: RagdollSpec | None = None


@dataclass(frozen=True, eq=False)
class Layout:
    """The columns that the arrays of a world's samples go to, until the world next changes its structure."""

    members: Array
    bones: Array
    actors: Array
    ragdolls: Array
    limbs: Array


class Cast:
    def __init__(self) -> None:
        self.members: dict[object, Member] = {}
        self.bone_count = 0

    @property
    def width(self) -> int:
        return len(self.members) + self.bone_count

    def layout_of(self, sampler: Sampler) -> Layout:
        """Newcomers join the cast."""
        actors, ragdolls = [], []
        bones: list[int] = []
        limbs: list[int] = []
        for actor in sampler.actors:
            member = self.member(actor.id, asset=actor.asset)
            actors.append(member.column)
            bones += (member.bones.start + bone for bone in actor.bones)
            limbs += (member.bones.start + bone for bone in actor.limbs)
            if actor.ragdoll:
                member.ragdoll = actor.ragdoll
                ragdolls.append(member.column)
        props = [self.member(prop.id, prop.colliders).column for prop in sampler.props]
        return Layout(*(np.array(columns, np.int64) for columns in (actors + props, bones, actors, ragdolls, limbs)))

    def member(self, name: str, colliders: tuple[Collider, ...] = (), asset: Asset | None = None) -> Member:
        """A node that comes back looking the same is the same member, and one that looks different is another."""
        key = name, tuple((each.shape, each.position, each.rotation) for each in colliders), asset and asset.id
        if key not in self.members:
            bones = slice(self.bone_count, self.bone_count + (len(asset.names) if asset else 0))
            self.members[key], self.bone_count = Member(name, len(self.members), colliders, asset, bones), bones.stop
        return self.members[key]
