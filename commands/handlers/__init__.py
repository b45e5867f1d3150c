"""What each command does, in terms of the Python API. Importing this fails if an operation has no handler."""

from poseblend.commands.handlers import actors, joints, nodes
from poseblend.commands.handlers.registry import HANDLERS, Context
from poseblend.commands.operations import OPERATIONS

__all__ = ["HANDLERS", "Context", "actors", "joints", "nodes"]

HANDLERS.check(OPERATIONS)
