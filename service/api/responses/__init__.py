"""The shapes of answers, for the OpenAPI schema. Workers write the answers, and a test holds the two together."""

from poseblend.service.api.responses.assets import Asset, AssetPage, AssetPose
from poseblend.service.api.responses.entities import (
    Actor,
    ActorPage,
    Applied,
    Cast,
    Casts,
    Done,
    Joint,
    JointPage,
    Node,
    NodePage,
    Overlaps,
    Short,
)
from poseblend.service.api.responses.worlds import (
    Health,
    Poses,
    Problem,
    SnapshotPage,
    SnapshotSummary,
    Stepped,
    World,
    WorldPage,
)

__all__ = [
    "Actor", "ActorPage", "Applied", "Asset", "AssetPage", "AssetPose", "Cast", "Casts", "Done", "Health", "Joint",
    "JointPage", "Node", "NodePage", "Overlaps", "Poses", "Problem", "Short", "SnapshotPage", "SnapshotSummary",
    "Stepped", "World", "WorldPage",
]  # fmt: skip
