"""Readers that turn glTF, FBX and BVH files into assets."""
