"""Logs as one JSON object to a line, on standard error."""

import datetime
import json
import logging
import re
from typing import Any

_logger = logging.getLogger("poseblend")
_TOKEN_IN_ADDRESS = re.compile(r"(token=)[^&\s]+")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.datetime.fromtimestamp(record.created, datetime.UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            "process": record.process,
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps({name: _redacted(value) for name, value in line.items()})


def _redacted(value: object) -> object:
    """Before it is encoded, where cutting text short could cut an escape in two."""
    return value if value is None or isinstance(value, int | float) else _TOKEN_IN_ADDRESS.sub(r"\1***", str(value))


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _logger.setLevel(level.upper())


def log(event: str, level: int = logging.INFO, error: BaseException | None = None, **fields: Any) -> None:
    if _logger.isEnabledFor(level):
        _logger.log(level, event, exc_info=error, extra={"fields": fields})
