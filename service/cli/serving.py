"""`poseblend serve`."""

import inspect
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from poseblend.scene.errors import Invalid
from poseblend.scene.values import describe_faults
from poseblend.service.cli.common import reporting_errors
from poseblend.service.settings import Settings


def serve(demo: bool = False, **flags: Any) -> None:
    """Serve worlds over HTTP and WebSocket. Each option is also a variable: --max-steps is POSEBLEND_MAX_STEPS."""
    from poseblend.service import server
    from poseblend.service.demo.running import run_demo

    with reporting_errors():
        try:
            settings = Settings(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            raise Invalid("invalid_setting", describe_faults(error.errors(include_input=False))) from None
        server.serve(settings, run_demo if demo else None)


def _flags() -> list[inspect.Parameter]:
    """One for each setting, which checks its value. The limits come last."""
    demo = Annotated[bool, typer.Option("--demo", help="make and run a world to try things in")]
    flags = [inspect.Parameter("demo", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=demo)]
    for name, field in sorted(Settings.model_fields.items(), key=lambda item: item[0].startswith("max_")):
        panel = "Limits" if name.startswith("max_") else None
        option = typer.Option(
            help=field.description, metavar="VALUE", rich_help_panel=panel, show_default=str(field.default or "none")
        )
        flags.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, option]
            )
        )
    return flags


_signature = inspect.Signature(_flags())
serve.__signature__ = _signature  # type: ignore[attr-defined]
serve.__annotations__ = {name: flag.annotation for name, flag in _signature.parameters.items()}
