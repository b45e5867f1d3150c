"""Recording what a world shows, and writing that as files. Only `options` can be imported without numba."""
