"""FBX, which becomes a glTF document on the way in."""
