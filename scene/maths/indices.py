"""Indices for inner loops."""

from poseblend.scene.kernel import inline

_BITS = (1 << 40) - 1


@inline
def offset(index: int) -> int:
    """An index that is not negative, as it is. Knowing that, the compiler leaves out a test at each access."""
    return index & _BITS
