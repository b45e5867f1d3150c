"""Working out a ragdoll from a rig."""
