"""Commands for joints."""

from poseblend.commands.handlers.merging import merged
from poseblend.commands.handlers.registry import HANDLERS, Context
from poseblend.commands.payloads import JointPatch, Nothing
from poseblend.commands.reads.joints import joint_spec
from poseblend.physics.joints.specs import Joint


@HANDLERS.on("create_joint")
def create_joint(context: Context, body: Joint) -> str:
    return context.world.add_joint(body)


@HANDLERS.on("update_joint", "joint")
def update_joint(context: Context, joint: str, body: JointPatch) -> None:
    changes = merged(joint_spec(context.world, joint), body.model_dump(exclude_unset=True))
    context.world.update_joint(joint, **changes)


@HANDLERS.on("delete_joint", "joint")
def delete_joint(context: Context, joint: str, body: Nothing) -> None:
    context.world.remove_joint(joint)
