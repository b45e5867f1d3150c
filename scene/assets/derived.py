"""What is worked out from an asset: once, and to the same bits in every process."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from poseblend.scene.assets.asset import Asset

T = TypeVar("T")

_thread_pools = functools.cache(ThreadpoolController)


@contextlib.contextmanager
def on_one_thread() -> Iterator[None]:
    """NumPy rounds a large product of matrices differently for each count of threads that share it."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def per_asset(function: Callable[[Asset], T]) -> Callable[[Asset], T]:
    """Keep the result for as long as the asset. Callers must not change it."""

    @functools.wraps(function)
    def kept(asset: Asset) -> T:
        if kept not in asset.derived:
            with on_one_thread():
                asset.derived[kept] = function(asset)
        result: T = asset.derived[kept]
        return result

    return kept
