"""Nodes, transforms, assets and everything that animates them. Knows nothing of physics."""
