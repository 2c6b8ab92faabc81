import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from companion.engine.addon import contents
from companion.engine.addon.installing import flavours, install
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


def whole_addon():
    return {Path(name): content for name, content in contents.files(for_host=True).items()}


def test_each_flavour_gets_the_addon_and_nothing_else_is_touched(game):
    before, result = files(game), run("addon", "install")
    assert flavours(Games()) == [game / "_classic_era_", game / "_retail_"]
    folders = [flavour / "Interface/AddOns/rollref" for flavour in flavours(Games())]
    assert [files(folder) for folder in folders] == [whole_addon()] * 2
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
    assert files(folder) == whole_addon()


def test_an_addons_folder_in_another_case_is_used(game):
    (game / "_classic_era_/interface/Addons").mkdir(parents=True)
    install(game, Games())
    assert [child.name for child in (game / "_classic_era_").iterdir()] == ["interface"]
    assert files(game / "_classic_era_/interface/Addons/rollref") == whole_addon()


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
    assert files(game / "_retail_/Interface/AddOns/rollref") == whole_addon() | {Path("from the wheel"): b""}


@pytest.mark.parametrize(("given", "saved"), [([], "rollref-addon.zip"), (["For Zoë.ZIP"], "For Zoë.ZIP")])
def test_the_zip_is_one_folder_with_all_that_its_list_of_files_names(tmp_path, given, saved):
    assert run("addon", "zip", tmp_path.joinpath(*given)).returncode == 0
    with zipfile.ZipFile(tmp_path / saved) as archive:
        inside = {name.removeprefix("rollref/"): archive.read(name) for name in archive.namelist()}
    assert inside == contents.files(for_host=False)
    listed = [line for line in inside.pop("rollref.toc").decode().splitlines() if line.endswith(".lua")]
    assert sorted(listed) == sorted(inside)


@pytest.mark.parametrize("given", ["missing/addon.zip", "notes.txt"])
def test_a_zip_is_not_saved_just_anywhere(tmp_path, given):
    (tmp_path / "notes.txt").write_text("mine")
    result = run("addon", "zip", tmp_path / given)
    assert (result.returncode, result.stderr.count("\n"), (tmp_path / "notes.txt").read_text()) == (2, 1, "mine")


@pytest.mark.skipif(sys.platform != "linux", reason="The test command installs luacheck only on Linux.")
def test_luacheck_finds_nothing():
    result = subprocess.run(["luacheck", "--no-color", ADDON], cwd=ADDON.parents[2], capture_output=True, text=True)
    assert f"0 warnings / 0 errors in {len(list(ADDON.glob('*.lua')))} files" in result.stdout
