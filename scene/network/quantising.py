"""World poses as whole numbers, for the compact stream. docs/live.md gives the format.

Each node is coded against its parent as the client will decode it, and not as it truly is. So errors do not add up
along a chain, and a scale or a shear above a node is only a change of its offset. Codes stay as they are for as long
as they are near enough, so what is still costs nothing.
"""

import math
from typing import Annotated

import numpy as np

from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, inline, kernel
from poseblend.scene.maths.poses import NO_FRAME, frame, put_frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import Quat, inverse, multiply
from poseblend.scene.maths.vectors import clamp, dot, scaled, sub, vec

# The tables of a frame. Each has three numbers for every node.
HEADS, ROTATIONS, POSITIONS, SCALES = TABLES = range(4)
PARENT, BITS, JUMPS = range(3)  # The numbers of a head.
SCRATCH_COLUMNS = 10
MOST_BYTES_A_CODE = 8
ONE_AS_BITS = 0x3F800000  # 1.0 as a float32.

_FINE_BITS = 20  # For what is no bone, since it may be of any size.
_BONE_BITS = 13  # For a figure of 1 to 3 m. One more for each doubling or halving.
_BONE_SLACK_METRES = 5e-4  # How far a bone of such a figure may be from its place before that is sent.
_SLACK_STEPS = 5.0  # The same for all else, in steps of a code. Rounding alone turns a node by up to 3.5.
_FLOAT32_BITS = 23.0
_LARGEST_CODE = 2.0**51  # JavaScript holds differences of these exactly.
_LEAST_W = -0.3  # A rotation keeps its sign a little past a half turn, so that one near there does not flip to and fro.
_BONES_BELOW, _BITS_BELOW, _SLACK_BELOW = 7, 8, 9  # Columns of the scratch, after a node's decoded frame.

Codes = Annotated[Array, np.int64, 3]
Bytes = Annotated[Array, np.uint8, 1]
Bits2 = Annotated[Array, np.int32, 2]


@inline
def _code(value: float) -> int:
    return 0 if math.isnan(value) else math.floor(clamp(value, -_LARGEST_CODE, _LARGEST_CODE) + 0.5)


@inline
def _decoded_rotation(code: Ints, step: float) -> Quat:
    """From modified Rodrigues parameters: p = (x, y, z) / (1 + w)."""
    p = (code[0] * step, code[1] * step, code[2] * step)
    k = 2.0 / (1.0 + dot(p, p))
    return p[0] * k, p[1] * k, p[2] * k, k - 1.0


@inline
def _update_rotation(code: Ints, wanted: Quat, step: float) -> Quat:
    held = _decoded_rotation(code, step)
    error = multiply(inverse(held), wanted)
    if dot(vec(error), vec(error)) <= (0.5 * _SLACK_STEPS * step) ** 2:
        return held
    sign = math.copysign(1.0, error[3])
    sign = sign if sign * wanted[3] > _LEAST_W else -sign
    p = scaled(vec(wanted), sign / ((1.0 + sign * wanted[3]) * step))
    code[0], code[1], code[2] = _code(p[0]), _code(p[1]), _code(p[2])
    return _decoded_rotation(code, step)


@kernel
def quantise(
    poses: Floats2,
    as_bits: Bits2,
    jumps: Ints,
    parents: Ints,
    order: Ints,
    heights: Floats,
    codes: Codes,
    scratch: Floats2,
) -> None:
    """Change the `codes`, of shape (tables, nodes, 3), that no longer give `poses` nearly enough.

    `as_bits` are the poses as the bits of float32. `parents` are indices or -1, and `order` has parents first.
    `heights` are those of actors at a scale of 1, and 0 for other nodes.
    """
    for node in order:
        parent, own = parents[node], scratch[node]
        outer = frame(scratch[parent]) if parent >= 0 else NO_FRAME
        is_bone = parent >= 0 and scratch[parent, _BONES_BELOW] > 0.0
        bits = int(scratch[parent, _BITS_BELOW]) if is_bone else _FINE_BITS
        step = 1.0 / (1 << bits)
        slack = scratch[parent, _SLACK_BELOW] if is_bone else _SLACK_STEPS * step

        height = heights[node] * abs(poses[node, 8])
        own[_BONES_BELOW], own[_BITS_BELOW], own[_SLACK_BELOW] = is_bone or height > 0.0, bits, slack
        if height > 0.0:
            own[_SLACK_BELOW] = _BONE_SLACK_METRES * min(height, 1.0)
            own[_BITS_BELOW] = min(_BONE_BITS + abs(math.log2(height / STANDARD_HEIGHT)) + 0.2, _FINE_BITS)

        head = codes[HEADS, node]
        head[PARENT], head[BITS] = node - parent if parent >= 0 else 0, bits
        head[JUMPS] = 0 if is_bone else jumps[node]  # Bones also count each lap of a loop.

        position, rotation = frame(poses[node])
        turn = _update_rotation(codes[ROTATIONS, node], multiply(inverse(outer[1]), rotation), step)
        code, wanted = codes[POSITIONS, node], to_inner(outer, position)
        gap = sub((code[0] * step, code[1] * step, code[2] * step), wanted)
        if not dot(gap, gap) <= slack * slack:
            code[0], code[1], code[2] = _code(wanted[0] / step), _code(wanted[1] / step), _code(wanted[2] / step)
        put_frame(own, (to_outer(outer, (code[0] * step, code[1] * step, code[2] * step)), multiply(outer[1], turn)))

        for axis in range(3):
            size = int(as_bits[node, 7 + axis]) - ONE_AS_BITS
            if abs(size - codes[SCALES, node, axis]) > step * 2.0**_FLOAT32_BITS:
                codes[SCALES, node, axis] = size


@inline
def _put_varint(out: Bytes, at: int, value: int) -> int:
    while value >= 128:
        out[at] = value & 127 | 128
        at, value = at + 1, value >> 7
    out[at] = value
    return at + 1


@kernel
def write_differences(before: Ints, after: Ints, out: Bytes) -> int:
    """As zigzag varints, where a 0 is followed by how many zeros it stands for. Gives the length."""
    at, zeros = 0, 0
    for index in range(len(after)):
        change = after[index] - before[index]
        if change == 0:
            zeros += 1
            continue
        if zeros:
            at, zeros = _put_varint(out, _put_varint(out, at, 0), zeros), 0
        at = _put_varint(out, at, 2 * change if change > 0 else -2 * change - 1)
    return at
