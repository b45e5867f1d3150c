"""Finding the few boxes, among many, that something may touch.

A tree is flat: box 1 is the root, box n holds 2n and 2n + 1, and the leaves are in the tree's own order.
A box is its lowest corner and then its highest. One whose corners are the wrong way round is empty.
"""

import math

import numpy as np

from poseblend.scene.kernel import Array, Floats, Floats2, Ints, inline, kernel
from poseblend.scene.maths.vectors import Vec, add, scaled, sub, vec_at

_FEW = 8  # So few boxes are not worth sorting.


def box_tree(boxes: Array) -> tuple[Array, Array]:
    """The tree of a (count, 6) array, and which of those boxes each leaf is."""
    order = np.arange(len(boxes))
    if len(boxes) > _FEW:
        _place_on_curve(boxes, order)
        order = order.argsort(kind="stable")
    tree = np.empty(12 * _leaves(len(boxes)))
    _fill_tree(boxes, order, tree)
    return tree, order


@inline
def _leaves(count: int) -> int:
    leaves = 1
    while leaves < count:
        leaves *= 2
    return leaves


@inline
def _every_third_bit(bits: int) -> int:
    """Spread up to 21 bits out, with two zeros after each."""
    bits = (bits | bits << 32) & 0x1F00000000FFFF
    bits = (bits | bits << 16) & 0x1F0000FF0000FF
    bits = (bits | bits << 8) & 0x100F00F00F00F00F
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3
    return (bits | bits << 2) & 0x1249249249249249


@kernel
def _place_on_curve(boxes: Floats2, codes: Ints) -> None:
    """Along a Morton curve, on which neighbours are neighbours in space. Its cells are 2 mm, and repeat."""
    for index in range(len(boxes)):
        codes[index] = 0
        for axis in range(3):
            place = 256.0 * (boxes[index, axis] + boxes[index, axis + 3])
            cell = int(place + (1 << 19)) if abs(place) < 1e15 else 0
            codes[index] |= _every_third_bit(cell & 0xFFFFF) << axis


@kernel
def _fill_tree(boxes: Floats2, order: Ints, tree: Floats) -> None:
    leaves = len(tree) // 12
    for box in range(2 * leaves - 1, 0, -1):
        for axis in range(3):
            low, high = math.inf, -math.inf
            if box < leaves:
                low = min(tree[12 * box + axis], tree[12 * box + 6 + axis])
                high = max(tree[12 * box + 3 + axis], tree[12 * box + 9 + axis])
            elif box - leaves < len(order) and boxes[order[box - leaves], axis] <= boxes[order[box - leaves], axis + 3]:
                low, high = boxes[order[box - leaves], axis], boxes[order[box - leaves], axis + 3]
            tree[6 * box + axis], tree[6 * box + 3 + axis] = low, high


@inline
def segment_meets_box(low: Vec, high: Vec, start: Vec, end: Vec, radius: float) -> bool:
    """Whether a segment passes through a box that is grown by `radius`."""
    enter, leave = 0.0, 1.0
    for axis in range(3):
        near, far, run = low[axis] - radius - start[axis], high[axis] + radius - start[axis], end[axis] - start[axis]
        if near > far or (run == 0.0 and (near > 0.0 or far < 0.0)):
            return False
        if run != 0.0:
            enter, leave = max(enter, min(near / run, far / run)), min(leave, max(near / run, far / run))
    return enter <= leave


@inline
def distance_to_box(low: Vec, high: Vec, point: Vec) -> float:
    total = 0.0
    for axis in range(3):
        total += max(low[axis] - point[axis], point[axis] - high[axis], 0.0) ** 2
    return math.sqrt(total)


@inline
def next_leaf(tree: Floats, count: int, after: int, start: Vec, end: Vec, reach: Vec) -> int:
    """The next leaf that is within `reach`, along each axis, of a segment. Begin after -1, which is also the end."""
    leaves = _leaves(count)
    box, descend = (1, True) if after < 0 else (leaves + after, False)
    while True:
        if descend and segment_meets_box(
            sub(vec_at(tree, 6 * box), reach), add(vec_at(tree, 6 * box + 3), reach), start, end, 1e-7
        ):
            if box >= leaves:
                return box - leaves
            box *= 2
            continue
        while box & 1:
            box >>= 1
        if box == 0:
            return -1
        box, descend = box + 1, True


@inline
def next_near(tree: Floats, count: int, after: int, bounds: Floats, margin: float) -> int:
    """The same, for the leaves within `margin` of a box."""
    low, high = vec_at(bounds, 0), vec_at(bounds, 3)
    centre, half = scaled(add(low, high), 0.5), scaled(sub(high, low), 0.5)
    if not half[0] + half[1] + half[2] + margin < math.inf:
        return -1
    return next_leaf(tree, count, after, centre, centre, add(half, (margin, margin, margin)))
