"""The solver for what is jointed: ragdolls, joints, and whatever those touch. docs/solver.md has the equations.

It runs just before pybullet in each substep, and hands it the velocities that result. Of a character it knows only
the capsules and the motor targets.
"""
