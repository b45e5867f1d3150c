"""Writing Biovision Hierarchy files."""
