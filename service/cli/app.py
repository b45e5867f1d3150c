"""The `poseblend` command."""

import typer

from poseblend.service.cli.backup import backup
from poseblend.service.cli.baking import bake, schema
from poseblend.service.cli.batches import batch
from poseblend.service.cli.inspection import inspect
from poseblend.service.cli.serving import serve
from poseblend.service.cli.warm import warm

app = typer.Typer(
    help="Blends animation with physics.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.command()(serve)
app.command()(backup)
app.command()(inspect)
app.command()(bake)
app.command()(batch)
app.command()(schema)
app.command()(warm)
