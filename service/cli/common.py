"""What all commands share."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from scene.errors import PoseblendError


@contextmanager
def reporting_errors() -> Iterator[None]:
    """A refusal ends the command with its message and status 2, and no traceback."""
    try:
        yield
    except PoseblendError as error:
        typer.echo(f"poseblend: {error}", err=True)
        raise typer.Exit(2) from None
