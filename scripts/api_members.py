"""The public API's names and members, with their docstrings. Those of attributes and aliases are only in the source."""

import ast
import functools
import importlib
import inspect
import itertools
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel

import poseblend


@dataclass(frozen=True)
class Declared:
    """A class, a function, an attribute or an alias."""

    name: str
    doc: str
    source: Any  # Its statement, as `ast` gives it.


def exports() -> list[tuple[str, Declared]]:
    """Each public name, after the module that it comes from."""
    stub = ast.parse(Path(poseblend.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    found = []
    for statement in stub.body:
        if isinstance(statement, ast.ImportFrom):
            declared = _in_module(importlib.import_module(f"poseblend.{statement.module}"))
            for name in (each.name for each in statement.names):
                found.append((str(statement.module), declared[name]))
    return sorted(found, key=lambda each: (each[0], each[1].source.lineno))


def declarations(cls: type) -> dict[str, Declared]:
    """All that the bodies of a class and of its bases in poseblend declare. An override keeps its base's docstring."""
    found: dict[str, Declared] = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("poseblend."):
            body = _in_module(importlib.import_module(base.__module__))[base.__name__].source.body
            for name, each in _declared(body).items():
                found[name] = Declared(name, each.doc or (found[name].doc if name in found else ""), each.source)
    return found


def members(cls: type) -> dict[str, Declared]:
    """The public members of a class, without those that it has from a dict, an array or pydantic."""
    fields = cls.model_fields if issubclass(cls, BaseModel) else {}
    hidden = ("model_config", *getattr(cls, "_unlisted", ()))
    found = {}
    for name, each in declarations(cls).items():
        if name in fields:
            found[name] = Declared(name, fields[name].description or _tag_doc(name, fields[name].default), each.source)
        elif not name.startswith("_") and name not in hidden:
            made_by_call = isinstance(getattr(each.source, "value", None), ast.Call) and hasattr(cls, name)
            doc = each.doc or (getattr(cls, name).__doc__ if made_by_call else "")
            found[name] = Declared(name, doc or "", each.source)
    return found


def _tag_doc(name: str, default: object) -> str:
    return f"Give `{default}` in a dict to choose this class." if name == "type" and isinstance(default, str) else ""


@functools.cache
def _in_module(module: ModuleType) -> dict[str, Declared]:
    return _declared(ast.parse(inspect.getsource(module)).body)


def _declared(body: list[ast.stmt]) -> dict[str, Declared]:
    found: dict[str, Declared] = {}
    for statement, following in itertools.pairwise([*body, None]):
        match statement, following:
            case ast.ClassDef(name) | ast.FunctionDef(name), _:
                found.setdefault(name, Declared(name, ast.get_docstring(statement) or "", statement))  # Not a setter.
            case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(doc))):
                found[name] = Declared(name, inspect.cleandoc(doc), statement)
            case ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]), _:
                found[name] = Declared(name, "", statement)
    return found
