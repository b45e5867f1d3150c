"""What all commands share."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from poseblend.scene.errors import PoseblendError


@contextmanager
def reporting_errors() -> Iterator[None]:
    """A refusal ends the command with its message and status 2, and no traceback."""
    try:
        yield
    except PoseblendError as error:
        for line in str(error).split("\n"):
            say(f"poseblend: {line}", err=True)
        raise typer.Exit(2) from None


def say(line: str, err: bool = False) -> None:
    """Users' text in it is never a code for the terminal."""
    typer.echo("".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line), err=err)
