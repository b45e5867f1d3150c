"""Readers that turn glTF and BVH files into assets."""
