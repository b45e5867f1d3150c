"""A hashed grid over the floor, to find the characters near a place."""

import math
from typing import Annotated

from poseblend.scene.kernel import Array, Ints, always_inline, inline
from poseblend.scene.maths.vectors import Vec, put
from poseblend.scene.storage.table import record

_CELL = 2.0  # Metres.
_FURTHEST = 1e9  # Metres. It keeps a cell's number an integer.
_HASH_X, _HASH_Z = 73856093, 19349663  # Large primes.

# A character's place in the grid. Its own row is too far from the next to be looked at in every search.
SPOT = record(
    boxed=bool,  # Its `box` has been worked out in this step.
    cell_x=int,
    cell_z=int,
    next_in_cell=int,
    place=3,
    reach=float,  # How much further than anyone else's it has to look, which may be negative.
    box=6,  # The lowest and the highest corner of one around its capsules.
)
Spots = Annotated[Array, SPOT]


@inline
def cell_of(value: float) -> int:
    return int(math.floor(min(max(value, -_FURTHEST), _FURTHEST) / _CELL))  # noqa: RUF046 - Numba needs the cast


@inline
def bucket_of(cells: Ints, x: int, z: int) -> int:
    return (x * _HASH_X ^ z * _HASH_Z) & (len(cells) - 1)


@inline
def insert(spots: Spots, cells: Ints, row: int, place: Vec) -> None:
    """`cells` is a power of two long, and starts as -1."""
    spot = spots[row]
    spot.boxed = False
    put(spot.place, place)
    spot.cell_x, spot.cell_z = cell_of(place[0]), cell_of(place[2])
    bucket = bucket_of(cells, spot.cell_x, spot.cell_z)
    spot.next_in_cell, cells[bucket] = cells[bucket], row


@always_inline
def find_near(spots: Spots, cells: Ints, low: Vec, high: Vec, reach: float, found: Ints) -> int:
    """List the spots that may be within `reach` of a box, and count them."""
    x0, x1, z0, z1 = (
        cell_of(low[0] - reach),
        cell_of(high[0] + reach),
        cell_of(low[2] - reach),
        cell_of(high[2] + reach),
    )
    count = 0
    if float(x1 - x0 + 1) * (z1 - z0 + 1) > len(spots):
        for row in range(len(spots)):
            found[count] = row
            count += spots[row].alive
        return count
    for x in range(x0, x1 + 1):
        for z in range(z0, z1 + 1):
            row = cells[bucket_of(cells, x, z)]
            while row >= 0:
                spot = spots[row]
                if spot.cell_x == x and spot.cell_z == z:
                    found[count] = row
                    count += 1
                row = spot.next_in_cell
    return count
