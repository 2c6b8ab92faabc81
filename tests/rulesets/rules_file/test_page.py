"""The manual's page on the language is right, and leaves nothing out."""

import re
from pathlib import Path

import pytest

from companion.rulesets.rules_file.formulas.formula import FUNCTIONS
from companion.rulesets.rules_file.loading import load
from companion.rulesets.rules_file.system import REACTIONS, TRIGGERS, Step

PAGE = (Path(__file__).parents[3] / "docs" / "rules-language.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text[:20])
def test_each_example_loads(example):
    assert load("guild", example if "[action." in example else f'{example}[action.attack]\nroll = "d20"').SYSTEM.actions


def test_every_function_moment_and_step_is_on_the_page():
    words = [f"`{name}(" for name in FUNCTIONS] + [f'`"{moment}"`' for moment in (*REACTIONS, *TRIGGERS)]
    words += [f"`{word}" for word in Step.BY_WORD]
    assert [word for word in words if word not in PAGE] == []
