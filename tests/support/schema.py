"""Holding a server's answers to its own OpenAPI schema."""

import re

import jsonschema_rs


def _closed(schema):
    """Clients must allow fields that they do not know. The schema must name every one, so here they are errors."""
    if isinstance(schema, list):
        return list(map(_closed, schema))
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if "properties" in schema else {}
    return closing | {key: _closed(each) for key, each in schema.items()}


class Conformance:
    def __init__(self, document):
        self._components, self._validators = _closed(document["components"]), {}
        self._routes = [
            (method.upper(), re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), route["responses"])
            for path, methods in document["paths"].items()
            for method, route in methods.items()
        ]

    def check(self, schema, value):
        if str(schema) not in self._validators:
            whole = schema | {"components": self._components}
            self._validators[str(schema)] = jsonschema_rs.Draft202012Validator(whole)
        self._validators[str(schema)].validate(value)

    def check_named(self, name, value):
        self.check({"$ref": f"#/components/schemas/{name}"}, value)

    def check_response(self, response):
        """A hook for httpx."""
        request, status = response.request, response.status_code
        for method, path, answers in self._routes:
            if method == request.method and path.fullmatch(request.url.path):
                content = (answers.get(str(status)) or answers[f"{status // 100}XX"]).get("content")
                assert (content is None) == (response.read() == b"")
                media_type = response.headers.get("content-type", "").partition(";")[0]
                assert content is None or media_type in content, (request.url.path, media_type)
                if content and media_type.endswith("json"):
                    self.check(content[media_type]["schema"], response.json())
                return
