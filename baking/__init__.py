"""From a world or a scenario to files: recording, writers, previews, scenarios and batches."""
