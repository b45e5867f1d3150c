"""The bodies of a world as something to walk on and into. Up is +Y."""
