"""The JSON Schema of a scenario file."""

import json
from typing import Any

from pydantic.json_schema import models_json_schema

from poseblend.baking.scenarios.scenario import Scenario, When
from poseblend.baking.scenarios.variation import FIXED_SECTIONS, KINDS

_FIXED_MODELS = ("AssetFile", "Output")


def scenario_schema() -> str:
    schema = Scenario.model_json_schema()
    time = When.model_json_schema()["properties"]["time"]
    for name, model in schema["$defs"].items():
        if "op" in model.get("properties", ()):
            model["properties"]["time"] = time
        if name not in _FIXED_MODELS:
            _let_vary(model)
    fixed = {name: schema["properties"].pop(name) for name in FIXED_SECTIONS}
    _let_vary(schema)
    schema["properties"] = fixed | schema["properties"]
    variations = models_json_schema([(kind, "validation") for kind in KINDS.values()])[1]["$defs"]
    schema["$defs"] |= variations | {"Varied": {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in variations]}}
    definitions = schema.pop("$defs")
    head = json.dumps(_untitled({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}), indent=1)
    # A line for each definition keeps the file short, and its changes readable.
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(_untitled(each))}" for name, each in definitions.items())
    return head.removesuffix("\n}") + f',\n "$defs": {{\n{lines}\n }}\n}}\n'


def _let_vary(schema: dict[str, Any]) -> None:
    """Lets a variation stand for any value within this one."""
    if "oneOf" in schema:
        schema["anyOf"] = schema.pop("oneOf")
    schema.pop("discriminator", None)
    for option in schema.get("anyOf", ()):
        _let_vary(option)
    if "properties" in schema:
        schema["properties"] = {name: _or_varied(each) for name, each in schema["properties"].items()}
    if "prefixItems" in schema:
        schema["prefixItems"] = list(map(_or_varied, schema["prefixItems"]))
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _or_varied(schema[key])


def _or_varied(schema: dict[str, Any]) -> dict[str, Any]:
    if "const" in schema:
        return schema
    plain = json.loads(json.dumps(schema))
    notes = {key: plain.pop(key) for key in ("description", "default") if key in plain}
    _let_vary(plain)
    return notes | {"anyOf": [*plain.get("anyOf", [plain]), {"$ref": "#/$defs/Varied"}]}


def _untitled(value: Any) -> Any:
    """pydantic's titles only repeat the names."""
    if isinstance(value, dict):
        return {key: _untitled(each) for key, each in value.items() if key != "title"}
    return list(map(_untitled, value)) if isinstance(value, list) else value
