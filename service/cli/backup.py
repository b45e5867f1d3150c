"""`poseblend backup`."""

from pathlib import Path
from typing import Annotated

import typer

from poseblend.service.cli.common import reporting_errors, say
from poseblend.service.settings import DEFAULT_DATA
from poseblend.service.store.folder import back_up


def backup(
    folder: Annotated[Path, typer.Argument(help="where the copy goes")],
    data: Annotated[Path, typer.Option(envvar="POSEBLEND_DATA", help="the server's data folder")] = DEFAULT_DATA,
) -> None:
    """Copy a server's worlds, snapshots, recordings and assets to a new data folder. The server may be running."""
    with reporting_errors():
        back_up(data, folder)
    say(f"Copied the store. To use the copy: poseblend serve --data {folder}")
