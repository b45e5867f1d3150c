"""Who may write a node's local transform."""

from typing import Literal, get_args

Authority = Literal["manual", "animation", "kinematic", "physics", "blended", "constraint", "network"]
"""The system that writes a node's local transform."""
AUTHORITIES: tuple[Authority, ...] = get_args(Authority)
