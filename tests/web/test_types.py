from scripts.make_web_types import GENERATOR, TYPES, web_types
from tests.support.rigs import require


def test_the_types_are_those_of_the_schema():
    require(GENERATOR.exists(), "openapi-typescript, from `npm ci`")
    is_current = TYPES.read_text(encoding="utf-8") == web_types()
    assert is_current, "Run `python -m scripts.make_web_types`."
