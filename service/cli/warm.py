"""`poseblend warm`."""

from poseblend.scene.errors import Invalid
from poseblend.service.cli.common import reporting_errors, say


def warm() -> None:
    """Compile the kernels into the cache, so that later commands and scripts start quickly."""
    from poseblend.physics.precompile import fill_cache
    from poseblend.scene.kernel import cache_folder

    with reporting_errors():
        if cache_folder() is None:
            raise Invalid("cannot_write", "The cache cannot be written. Set POSEBLEND_CACHE to a folder that can.")
        fill_cache()
    say(f"The kernels are in {cache_folder()}.")
