"""Characters that take a hit, fall and get up."""
