"""What `poseblend serve --demo` makes and runs."""
