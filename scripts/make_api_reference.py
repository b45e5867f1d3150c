"""Writes docs/api.md from the docstrings. Run it from the top of the checkout: python -m scripts.make_api_reference"""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

import poseblend
from scripts.api_members import Declared, declarations, exports, members

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRODUCTION = """# Python API

All that `poseblend` exports. Units and spaces follow the [conventions](conventions.md), and the [glossary](glossary.md)
explains the terms. A default of `...` means that the argument is left out. Specs are frozen pydantic models that take
keywords. They also take a list or an array for a tuple, a node for a node's id, and a dict for another spec.

This page is made from the docstrings, by `python -m scripts.make_api_reference`."""
# A name is listed under the first of these that its module starts with.
SECTIONS = {
    "Worlds": ("physics.world", "physics.specs", "physics.snapshots", "physics.precompile", "commands"),
    "Scenes": ("scene.scene", "scene.graph", "scene.authority"),
    "Assets and actors": ("scene.assets", "physics.actor", "physics.characters", "scene.limits"),
    "Bodies and shapes": ("physics.rigid_body", "physics.bodies", "physics.body_velocity", "physics.geometry"),
    "Joints": ("physics.joints",),
    "Keyframes, controllers and constraints": ("scene.animation", "scene.motion", "scene.constraints", "scene.network"),
    "Results and queries": ("physics.results", "physics.queries"),
    "Events": ("scene.events", "physics.event_types"),
    "Recording and baking": ("baking",),
    "Errors and warnings": ("scene.errors",),
    "Types of arguments": ("scene.arguments",),
    "Other": ("",),
}
WIDTH = 110


def reference() -> str:
    blocks, contents, left = [], [], exports()
    for title, prefixes in SECTIONS.items():
        chosen = []
        for prefix in prefixes:
            chosen += [each for module, each in left if module.startswith(prefix)]
            left = [(module, each) for module, each in left if not module.startswith(prefix)]
        if chosen:
            contents.append((title, ", ".join(f"[{each.name}](#{each.name.lower()})" for each in chosen)))
            blocks += [f"## {title}", *(block for each in chosen for block in _entry(each))]
    return "\n\n".join(filter(None, [INTRODUCTION, _table(("Topic", "Names"), contents), *blocks])) + "\n"


def _entry(export: Declared) -> Iterator[str]:
    yield f"### {export.name}"
    value = getattr(poseblend, export.name)
    if isinstance(export.source, ast.ClassDef):
        yield from _class(export, value)
    elif isinstance(export.source, ast.FunctionDef):
        yield from (_signature(export.name, export.source), *_prose(export.doc))
    else:
        written = ast.unparse(export.source.value)
        alias = f"{export.name} = {_type(value) if 'Annotated' in written else written}"
        yield from (_code(textwrap.fill(alias, WIDTH, subsequent_indent="    ")), export.doc)


def _class(export: Declared, cls: type) -> Iterator[str]:
    constructor = declarations(cls).get("__init__")
    # Users make the classes whose constructor is documented, and the components. They are given the others.
    if constructor and (constructor.doc or "Args:" in export.doc or issubclass(cls, poseblend.Component)):
        yield _signature(export.name, constructor.source)
    yield from _prose(f"{export.doc}\n\n{constructor.doc if constructor else ''}")
    bases = [base.__name__ for base in cls.__bases__ if base.__name__ in poseblend.__all__]
    if bases:
        yield "Its base is " + " and ".join(f"[{name}](#{name.lower()})" for name in bases) + "."
    own = [each for each in members(cls).values() if not any(_inherits(each, name) for name in bases)]
    if issubclass(cls, poseblend.Event) and cls is not poseblend.Event:
        own = [each for each in own if not _inherits(each, "Event")]
    methods = [each for each in own if _is_method(each)]
    if issubclass(cls, BaseModel):
        yield _table(("Field", "Type", "Default", ""), [_field(cls, each) for each in own if each not in methods])
    else:
        rows = [(f"`{each.name}`", _attribute_type(each), each.doc) for each in own if each not in methods]
        yield _table(("Attribute", "Type", ""), rows)
    for method in methods:
        yield from (f"#### {export.name}.{method.name}", _signature(method.name, method.source), *_prose(method.doc))


def _inherits(member: Declared, base: str) -> bool:
    return members(getattr(poseblend, base)).get(member.name) == member


def _is_method(member: Declared) -> bool:
    source = member.source
    return isinstance(source, ast.FunctionDef) and not any("property" in ast.unparse(d) for d in source.decorator_list)


def _field(cls: type[BaseModel], member: Declared) -> tuple[str, ...]:
    field = cls.model_fields[member.name]
    default = field.get_default(call_default_factory=True)
    shown = f"{type(default).__name__}()" if isinstance(default, BaseModel) else repr(default)
    return f"`{member.name}`", f"`{_type(field.annotation)}`", "" if field.is_required() else f"`{shown}`", member.doc


def _attribute_type(member: Declared) -> str:
    match member.source:
        case ast.FunctionDef(returns=written) | ast.AnnAssign(annotation=written) if written:
            return f"`{_written(written)}`"
        case ast.Assign(value=ast.Call(ast.Subscript(slice=ast.Tuple([written, _])))):  # A field of a body.
            return f"`{_written(written)}`"
        case ast.Assign(value=ast.Constant(value)):
            return f"`{type(value).__name__}`"
    return ""


def _written(annotation: ast.expr) -> str:
    text = annotation.value if isinstance(annotation, ast.Constant) and annotation.value else ast.unparse(annotation)
    return re.sub(r"\bArray\b", "ndarray", str(text)).replace("'", '"')


def _type(hint: Any) -> str:
    """A spec's type, without the checks that go with it."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _type(arguments[0])
    if origin in (Union, UnionType):
        return " | ".join(map(_type, arguments))
    if origin is Literal:
        return " | ".join(map(repr, arguments))
    if origin:
        return f"{origin.__name__}[{', '.join(map(_type, arguments))}]"
    return {NoneType: "None", ...: "..."}.get(hint) or str(hint.__name__)


def _signature(name: str, function: ast.FunctionDef) -> str:
    def parameter(argument: ast.arg, default: ast.expr | None) -> str:
        assert argument.annotation
        return f"{argument.arg}: {_written(argument.annotation)}" + (f" = {_default(default)}" if default else "")

    arguments = function.args
    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
    parts = [parameter(*pair) for pair in zip(arguments.args, defaults, strict=True) if pair[0].annotation]
    if arguments.vararg or arguments.kwonlyargs:
        parts.append("*" + (parameter(arguments.vararg, None) if arguments.vararg else ""))
    parts += map(parameter, arguments.kwonlyargs, arguments.kw_defaults)
    gives = f" -> {_written(function.returns)}" if function.returns and function.name != "__init__" else ""
    line = f"{name}({', '.join(parts)}){gives}"
    return _code(line if len(line) <= WIDTH else f"{name}(\n" + "".join(f"    {p},\n" for p in parts) + f"){gives}")


def _default(value: ast.expr) -> str:
    constants = {"ORIGIN": "(0, 0, 0)", "UP": "(0, 1, 0)", "IDENTITY": "(0, 0, 0, 1)", "ALL_GROUPS": "0xFFFF"}
    return constants.get(ast.unparse(value), ast.unparse(value))


def _prose(doc: str) -> Iterator[str]:
    for paragraph in doc.strip().split("\n\n"):
        if paragraph.startswith("Args:"):
            pairs = re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", paragraph, re.MULTILINE)
            yield _table(("Argument", ""), [(f"`{name}`", text) for name, text in pairs])
        else:
            yield paragraph


def _code(text: str) -> str:
    return "```text\n" + text.replace("'", '"') + "\n```"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join(["| " + " | ".join(heads) + " |", "|" + "---|" * len(heads), *lines]) if rows else ""


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
