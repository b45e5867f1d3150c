"""Motion controllers, which write as `kinematic`."""
