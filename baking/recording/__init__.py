"""Recording what a world shows."""
