"""Bodies, joints and ragdolls, and the step that blends them with the scene."""
