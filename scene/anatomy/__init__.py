"""What a skeleton is a skeleton of: its hips, its height, and a humanoid's limbs."""
