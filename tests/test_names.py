"""A name has one meaning."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Each ruleset, or each operating system, has its own one of these.
ALIKE = {"Attack", "Attacks", "Grab", "House", "Options", "Sheet", "Turns"}
# The interpreter goes by the words of a rules file, and has its own scene for a formula.
IN_RULES_FILES = {"Action", "Scene", "Status"}


def test_no_two_public_classes_share_a_name():
    sources = [path for package in ("companion", "parsers") for path in (ROOT / package).rglob("*.py")]
    nodes = (node for path in sources for node in ast.parse(path.read_text("utf-8")).body)
    uses = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef) and not node.name.startswith("_"))
    assert {name for name, count in uses.items() if count > 1} == ALIKE | IN_RULES_FILES
