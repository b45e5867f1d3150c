"""Lets `python -m poseblend` stand for `poseblend`."""

from poseblend.service.cli.app import app

app(prog_name="poseblend")
