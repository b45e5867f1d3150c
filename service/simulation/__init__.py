"""Commands as they act on a world, and a world as clients read it."""
