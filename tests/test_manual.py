"""The examples and the code in the docs run, and say what they are meant to."""

import re
import runpy
import shutil
import sys

import pytest

from tests.support.rigs import ROOT, rig_path

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    "blend": ["carried: shown at 1.50", "landed: shown at 0.50", "half way back: shown at 1.50", "back: shown at 2.50"],
    "character": ["hit", "recovered", "hit", "fell", "settled", "got_up", "character.png"],
    "collisions": ["sensor_enter, gate", "sensor_exit, gate", "collision_start, terrain", "sleeps", "wall stopped"],
    "course": ["arrived", "landed", "fell", "got_up", "arrived", "motion_ended", "arrived at [ 0.   3.7 22. ]"],
    "door": ["0.40 rad", "limit: 1.60 rad", "0.80 rad"],
    "drag": ["weighs 12 N", "hit", "fell", "settled", "hand 0 cm", "with 70 kg", "joint_broken", "drag.png"],
    "joints": ["carriage 1.50 m", "stretched 0.10 m", "joint_broken: shelf, at 198 N"],
    "lift": ["x = 0.0, y = 3.35", "x = 4.0, y = 3.35"],
    "queries": ["hero's head", "hit, recovered", "1.5 m onto @ground", "hips: hips"],
    "remote_player": ["within 2 cm"],
    "rewind": ["fallen", "animated", "fallen", "are the same"],
    "robot_arm": ["hand 0.0 mm"] * 4,
}


def python_in(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


# live.py needs a server, and is among the integration tests.
@pytest.mark.parametrize("name", sorted({path.stem for path in (ROOT / "examples").glob("*.py")} - {"live"}))
def test_an_example_tells_its_story(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert re.search(".*".join(map(re.escape, EXAMPLES[name])), capsys.readouterr().out, re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if python_in(page)], ids=lambda page: page.name)
def test_the_python_on_a_page_runs_from_top_to_bottom(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, names = "\n".join(python_in(page)), {}
    if '("hero.glb"' in code:
        shutil.copy(rig_path("CesiumMan.glb"), "hero.glb")
    exec(code, names)
    assert len(names["world"].scene if "world" in names else names["scene"]) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
