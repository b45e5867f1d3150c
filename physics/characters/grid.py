"""A hashed grid over the floor, to find the characters near a place."""

import math

from poseblend.physics.characters.records import Characters
from poseblend.scene.kernel import Ints, inline
from poseblend.scene.maths.vectors import Vec

_CELL = 2.0  # Metres.
_FURTHEST = 1e9  # Metres. It keeps a cell's number an integer.
_HASH_X, _HASH_Z = 73856093, 19349663  # Large primes.


@inline
def cell_of(value: float) -> int:
    return int(math.floor(min(max(value, -_FURTHEST), _FURTHEST) / _CELL))  # noqa: RUF046 - Numba needs the cast


@inline
def bucket_of(cells: Ints, x: int, z: int) -> int:
    return (x * _HASH_X ^ z * _HASH_Z) & (len(cells) - 1)


@inline
def insert(characters: Characters, cells: Ints, row: int) -> None:
    """`cells` is a power of two long, and starts as -1."""
    own = characters[row].activation
    bucket = bucket_of(cells, cell_of(own.place[0]), cell_of(own.place[2]))
    own.next_in_cell, cells[bucket] = cells[bucket], row


@inline
def find_near(characters: Characters, cells: Ints, low: Vec, high: Vec, reach: float, found: Ints) -> int:
    """List the characters whose hips may be within `reach` of a box, and count them."""
    x0, x1, z0, z1 = (
        cell_of(low[0] - reach),
        cell_of(high[0] + reach),
        cell_of(low[2] - reach),
        cell_of(high[2] + reach),
    )
    count = 0
    if float(x1 - x0 + 1) * (z1 - z0 + 1) > len(characters):
        for row in range(len(characters)):
            found[count] = row
            count += characters[row].alive
        return count
    for x in range(x0, x1 + 1):
        for z in range(z0, z1 + 1):
            row = cells[bucket_of(cells, x, z)]
            while row >= 0:
                own = characters[row].activation
                if cell_of(own.place[0]) == x and cell_of(own.place[2]) == z:
                    found[count] = row
                    count += 1
                row = own.next_in_cell
    return count
