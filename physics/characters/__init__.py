"""Characters: actors with a ragdoll, and how they react.

In a step: activation → animated pose → (motor targets → behaviours → solver → senses, in each substep) → output.
"""
