"""Standing on what is there: riding it, and placing the feet on it."""
