"""Lets `python -m service.cli` stand for `poseblend`."""

from service.cli.app import app

app(prog_name="poseblend")
