"""SQLite in the data folder: assets by content, and for each world a checkpoint and the commands since."""
