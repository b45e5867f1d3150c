"""The same work, done without poseblend. Their clips are sampled beforehand, which is in their favour."""
