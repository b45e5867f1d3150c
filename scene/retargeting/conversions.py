"""Between local poses and turns in the world, for many frames. A matrix is a row of nine numbers, row by row."""

from poseblend.scene.kernel import Floats, Floats2, Ints, inline, kernel
from poseblend.scene.maths.matrices import Mat, apply, basis, mat, product, put_mat
from poseblend.scene.maths.quaternions import from_axes, put_quat, quat_at
from poseblend.scene.maths.vectors import ZERO, add, cross, put, put_at, rejected, unit, vec, vec_at


@inline
def _transposed(m: Mat) -> Mat:
    return (m[0][0], m[1][0], m[2][0]), (m[0][1], m[1][1], m[2][1]), (m[0][2], m[1][2], m[2][2])


@inline
def _read(values: Floats) -> Mat:
    return _transposed(mat(values))


@kernel
def world_turns(
    local: Floats2,
    order: Ints,
    parents: Ints,
    rest: Floats2,
    bones: Ints,
    to_shared: Floats2,
    scratch: Floats2,
    turns: Floats2,
    places: Floats2,
) -> None:
    """`local` goes by frame and then node, and the last two by bone and then frame. Scales are those of `rest`.

    `scratch` has a basis and a place for each node, and last for the space that they are in.
    """
    frames = len(local) // len(rest)
    for frame in range(frames):
        for node in order:
            own, outer = local[frame * len(rest) + node], scratch[parents[node]]
            put_mat(scratch[node], product(mat(outer), basis(quat_at(own, 3), vec_at(rest[node], 7))))
            put_at(scratch[node], 9, add(vec_at(outer, 9), apply(mat(outer), vec(own))))
        for at in range(len(bones)):
            x, y, _ = product(mat(scratch[bones[at]]), _read(to_shared[at]))
            x = unit(x, ZERO)
            y = unit(rejected(y, x), ZERO)
            put_mat(turns[at * frames + frame], _transposed((x, y, cross(x, y))))
            put(places[at * frames + frame], vec_at(scratch[bones[at]], 9))


@kernel
def local_rotations(before: Floats, outer: Floats2, inner: Floats2, after: Floats, out: Floats2) -> None:
    """The quaternions of before · outerᵀ · inner · after."""
    for frame in range(len(out)):
        x, y, z = product(product(_read(before), mat(outer[frame])), product(_read(inner[frame]), _read(after)))
        put_quat(out[frame], from_axes(x, y, z))
