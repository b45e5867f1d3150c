"""Seeded humanoids, as glTF files, in the proportions and conventions that real ones come in."""
