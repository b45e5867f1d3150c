"""The one vocabulary in which worlds are changed, its handlers, and reads of a world.

`payloads`, `operations` and `command` import neither Numba nor pybullet, so the API process can use them.
"""
