"""A writer for each format of take."""
