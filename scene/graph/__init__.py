"""The hierarchy: rows of nodes, their world poses, and the handles that users hold."""
