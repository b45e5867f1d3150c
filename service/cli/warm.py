"""`poseblend warm`."""

from poseblend.scene.errors import Invalid
from poseblend.service.cli.common import reporting_errors, say


def warm() -> None:
    """Compile the kernels into the cache, so that later commands and scripts start quickly."""
    from poseblend.physics.precompile import fill_cache
    from poseblend.scene.kernel_cache import FULL, cache_folder, folder_with

    with reporting_errors():
        if not (folder_with(FULL) or cache_folder()):
            raise Invalid("cannot_write", "The cache cannot be written. Set POSEBLEND_CACHE to a folder that can.")
        fill_cache()
    say(f"The kernels are in {folder_with(FULL)}.")
