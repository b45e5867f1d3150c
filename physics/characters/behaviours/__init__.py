"""What a character does about what happens to it. docs/architecture.md shows how to add one."""
