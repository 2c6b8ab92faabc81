import subprocess
import sys
import zipfile

import pytest

from companion.follow.addon import flavours, install
from parsers.errors import BadInput
from parsers.games import Games
from tests.addon.client import ADDON
from tests.program import run


@pytest.fixture
def game(user):
    game = user / ".wine/drive_c/Program Files (x86)/World of Warcraft"
    for folder in ("_retail_/Interface/AddOns/Other", "_classic_era_", "Data"):
        (game / folder).mkdir(parents=True)
    (game / "_retail_/Interface/AddOns/Other/Other.toc").write_text("theirs")
    return game


def files(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_each_flavour_gets_the_addon_and_nothing_else_is_touched(game):
    before, result = files(game), run("addon", "install")
    assert flavours(Games()) == [game / "_classic_era_", game / "_retail_"]
    folders = [flavour / "Interface/AddOns/rollref" for flavour in flavours(Games())]
    assert [files(folder) for folder in folders] == [files(ADDON)] * 2
    assert {path: data for path, data in files(game).items() if path.parent.name != "rollref"} == before
    assert (result.returncode, result.stdout.count("Installed"), "/rollref" in result.stdout) == (0, 2, True)


@pytest.mark.parametrize(
    ("given", "written"),
    [(".", ["_classic_era_", "_retail_"]), ("_retail_", ["_retail_"]), ("_retail_/Interface/AddOns", ["_retail_"])],
)
def test_the_game_a_flavour_or_its_addons_folder_may_be_given(game, tmp_path, given, written):
    game = game.rename(tmp_path / "Elsewhere")
    assert install(game / given, Games()) == [game / name / "Interface/AddOns/rollref" for name in written]


def test_installing_again_replaces_an_older_copy(game):
    (folder,) = install(game / "_retail_", Games())
    (folder / "rollref.lua").write_text("old")
    install(game, Games())
    assert files(folder) == files(ADDON)


def test_an_addons_folder_in_another_case_is_used(game):
    (game / "_classic_era_/interface/Addons").mkdir(parents=True)
    install(game, Games())
    assert [child.name for child in (game / "_classic_era_").iterdir()] == ["interface"]
    assert files(game / "_classic_era_/interface/Addons/rollref") == files(ADDON)


@pytest.mark.parametrize("given", [None, "missing", "Documents", "Documents/AddOns"])
def test_with_no_game_there_is_one_message_and_nothing_is_written(tmp_path, given):
    (tmp_path / "Documents/AddOns").mkdir(parents=True)
    (tmp_path / "Documents/__pycache__").mkdir()
    result = run("addon", "install", *([tmp_path / given] if given else []))
    assert (result.returncode, result.stderr.count("\n"), "was not found" in result.stderr) == (2, 1, True)
    assert list(tmp_path.rglob("rollref")) == []


def test_a_folder_that_cannot_be_made_is_named(game):
    (game / "_classic_era_/Interface").touch()
    with pytest.raises(BadInput, match=r"_classic_era_.Interface.* may write there"):
        install(game, Games())


def test_the_wheel_carries_the_addon(game, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ADDON.parents[2], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site/rollref_addon/from the wheel").touch()
    assert run("addon", "install", cwd=tmp_path / "site").returncode == 0
    assert files(game / "_retail_/Interface/AddOns/rollref") == files(tmp_path / "site/rollref_addon")
    assert files(ADDON).items() < files(tmp_path / "site/rollref_addon").items()
