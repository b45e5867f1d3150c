"""The solver for what is jointed: ragdolls, joints, and whatever those touch.

It runs just before pybullet in each substep, and hands it the velocities that result.
"""
