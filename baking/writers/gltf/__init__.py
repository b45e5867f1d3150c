"""Writing glTF 2.0."""
