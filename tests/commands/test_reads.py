import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]
READERS = ("commands", "service", "baking")
NAMED_TUPLE_METHODS = {"_asdict", "_replace", "_fields"}


def private_uses(path):
    """Import rules cannot see `world._simulation`, so this looks for every private name of another object."""
    return [
        f"{path.relative_to(ROOT)}:{node.lineno}: {ast.unparse(node)}"
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.startswith("__")
        and node.attr not in NAMED_TUPLE_METHODS
        and ast.unparse(node.value) not in ("self", "cls", "os")
    ]


def test_only_the_reads_reach_behind_the_public_api():
    paths = {path for folder in READERS for path in (ROOT / folder).rglob("*.py")}
    reads = set((ROOT / "commands/reads").glob("*.py"))
    assert any("world._simulation" in use for path in reads for use in private_uses(path))
    assert [use for path in sorted(paths - reads) for use in private_uses(path)] == []
