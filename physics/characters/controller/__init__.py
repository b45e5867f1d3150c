"""The character controller: it takes orders, moves an actor's node through the level, and makes its legs match."""
