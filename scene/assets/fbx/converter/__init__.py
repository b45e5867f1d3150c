"""From FBX to a .glb, with ufbx. It runs in a process of its own, and imports little so that it starts quickly."""
