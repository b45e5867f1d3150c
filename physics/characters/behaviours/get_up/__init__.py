"""Getting up: from lying on the floor back to the user's clip."""
