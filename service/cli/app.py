"""The `poseblend` command."""

import typer

from service.cli.baking import bake, schema
from service.cli.batches import batch
from service.cli.inspection import inspect
from service.cli.serving import serve

app = typer.Typer(
    help="Blends animation with physics.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.command()(serve)
app.command()(inspect)
app.command()(bake)
app.command()(batch)
app.command()(schema)
