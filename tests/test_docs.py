"""The manual's commands, code, settings and links."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from boxpush_core import cli
from boxpush_core.arena import load_arena
from boxpush_eval import results
from boxpush_eval.simulated.scenario import Scenario
from boxpush_policy.onboard.robot import load_robot
from boxpush_policy.shipped import model_path
from boxpush_sim.demonstrations.collection import collect
from boxpush_teleop.devices.pad import load_layout
from boxpush_training.recipe import load_recipe

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/*/README.md")])

# Appended to the commands that need no robot, camera or display, to make each take seconds.
SHRUNK = {
    "collect": "--samples 20",
    "evaluate": "--robots 2 --runs 1 --seconds 1 --workers 1 --no-video",
    "inspect": "",
    "markers": "",
    "replay": "",
    "report": "",
    "train": "--epochs 1",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands():
    lines = [
        line
        for page in PAGES
        for block in blocks(page, "sh")
        for line in block.replace("\\\n", "").splitlines()
    ]
    found = (re.match(r"(?:\./run|boxpush) (?!test|exec|--help)([^#]*)", line) for line in lines)
    return sorted({" ".join(match[1].split()) for match in found if match})


@pytest.fixture(scope="module")
def belongings(tmp_path_factory):
    """The files that the manual takes its reader to have."""
    folder = tmp_path_factory.mktemp("lab")
    collect("single", 60, folder / "monday", seed=1)
    collect("recovery", 10, folder / "stuck", seed=2)
    shutil.copy(folder / "stuck/stuck_0.mcap", folder / "stuck.mcap")
    shutil.copytree(folder / "monday", folder / "bags/monday")
    collect("single", 60, folder / "bags/colour/single", arena=load_arena("colour"))
    for number in "123":
        collect("single", 30, folder / "rounds" / number, seed=2 + int(number))
    shutil.copy(ROOT / "tests/stored/v1/collection.yaml", folder / "mine.yaml")
    shutil.copy(model_path("base"), folder / "policy.tflite")
    for name in ("trial-1", "evaluate-1", "evaluate-2"):
        (folder / "runs" / name).mkdir(parents=True)
        results.save([Scenario(1, 0, "random", seconds=1).run()], folder / "runs" / name)
    return folder


@pytest.fixture
def lab(belongings, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(belongings, tmp_path / "lab"))


@pytest.mark.parametrize("command", commands())
def test_a_command_runs_or_at_least_parses(lab, command):
    verb = command.split()[0]
    expanded = subprocess.check_output(
        ["bash", "-c", f"printf '%s\\n' {command} {SHRUNK.get(verb, '')}"], text=True
    )
    arguments = expanded.splitlines()
    if "--from" in arguments and arguments[arguments.index("--from") + 1] != "base":
        shutil.copytree(ROOT / "tests/stored/v1/run", arguments[arguments.index("--from") + 1])
    elif verb == "train" and "--from" not in arguments:
        arguments += ["--recipe", "compact"]
    module, options = cli.parse(arguments)
    assert module.__name__.endswith(verb)
    if verb in SHRUNK:
        if (model := getattr(options, "model", None)) and not model_path(model).exists():
            model.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(model_path("base"), model)
        assert cli.main(arguments) == 0


@pytest.mark.parametrize(
    "code",
    [pytest.param(code, id=page.stem) for page in PAGES for code in blocks(page, "python")],
)
def test_python_runs(lab, code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("page", "load"),
    [("recording", load_layout), ("robot", load_robot), ("training", load_recipe)],
)
def test_settings_load(tmp_path, page, load):
    (tmp_path / "mine.yaml").write_text(blocks(ROOT / f"docs/{page}.md", "yaml")[0])
    assert load(str(tmp_path / "mine.yaml")).model_fields_set


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
