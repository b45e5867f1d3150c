"""poseblend blends animation with physics. `__init__.pyi` lists its whole public API."""

import lazy_loader

# Names load when they are first used, so that the API process and `--help` import neither Numba nor pybullet.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
