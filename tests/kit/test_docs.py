"""The pages on plugins: their code runs or quotes an example, and their commands work."""

import ast
import importlib.util
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import turntale
import turntale.testing
from tests.kit import examples

PAGES = sorted((examples.ROOT / "docs/plugins").glob("*.md"))
TUTORIAL, REFERENCE = (PAGES[0].with_name(name) for name in ("tutorial.md", "reference.md"))
CAMPFIRE = examples.EXAMPLES / "campfire"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def own_code(page):
    """Join a page's Python blocks into a module, leaving out those that quote an example."""
    quoted = [path.read_text("utf-8") for path in examples.EXAMPLES.glob("*/*.py")]
    return "\n\n".join(b for b in blocks(page, "python") if not any(b in text for text in quoted))


def each_page(having):
    return pytest.mark.parametrize("page", [*filter(having, PAGES)], ids=lambda page: page.stem)


def test_the_tutorial_is_the_example():
    *game, tests = blocks(TUTORIAL, "python")
    assert "\n\n".join(game) == (CAMPFIRE / "campfire.py").read_text("utf-8")
    assert tests == (CAMPFIRE / "test_campfire.py").read_text("utf-8")
    assert blocks(TUTORIAL, "toml") == [(CAMPFIRE / "pyproject.toml").read_text("utf-8")]


def load(name, code, folder, monkeypatch):
    (folder / f"{name}.py").write_text(code, "utf-8")
    spec = importlib.util.spec_from_file_location(name, folder / f"{name}.py")
    monkeypatch.setitem(sys.modules, name, importlib.util.module_from_spec(spec))
    spec.loader.exec_module(sys.modules[name])
    return vars(sys.modules[name])


@pytest.mark.slow
@each_page(own_code)
@pytest.mark.filterwarnings("error")
def test_a_guides_code_passes_its_own_tests_and_the_checks(page, tmp_path, monkeypatch):
    names = load(f"guide_{page.stem}", own_code(page), tmp_path, monkeypatch)
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()
    if "GAME" in names:
        turntale.testing.check(names["GAME"], games=6)


def test_the_mistake_that_the_tutorial_suggests_is_found(tmp_path, monkeypatch):
    code = (CAMPFIRE / "campfire.py").read_text("utf-8").replace(", private=True", "")
    game = load("careless", code, tmp_path, monkeypatch)["turntale_game"]()
    with pytest.raises(AssertionError, match="which is not private, shows everyone"):
        turntale.testing.check(game, games=2)


@pytest.mark.slow
def test_the_examples_and_the_guides_pass_mypy_strict(tmp_path):
    for page in filter(own_code, PAGES):
        (tmp_path / f"guide_{page.stem}.py").write_text(own_code(page), "utf-8")
    files = [*examples.EXAMPLES.glob("*/*.py"), *tmp_path.glob("*.py")]
    command = [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={tmp_path}", *files]
    done = subprocess.run(command, cwd=examples.ROOT, capture_output=True, text=True)
    assert f"no issues found in {len(files)} source files" in done.stdout, done.stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@each_page(lambda page: blocks(page, "sh"))
def test_a_pages_commands_run(page, tmp_path):
    """`pip` alone is a stand-in, which leaves the environment that runs the tests as it is."""
    if page != TUTORIAL:  # There, pytest would find the examples' tests too.
        shutil.copytree(examples.EXAMPLES, tmp_path / "docs/examples")
    shutil.copytree(CAMPFIRE, tmp_path, dirs_exist_ok=True)
    python, installer = map(shlex.quote, (sys.executable, str(Path(__file__).with_name("pip.py"))))
    pip = f'pip() {{ PYTHONPATH="$(PYTHONPATH="$ROOT" {python} -P {installer} "$@")"; }}'
    env = examples.on_path() | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "ROOT": str(examples.ROOT),
        "TURNTALE_DB": str(tmp_path / "manual.db"),
    }
    command = ["bash", "-euxc", "\n".join([pip, *blocks(page, "sh")])]
    done = subprocess.run(command, cwd=tmp_path, env=env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-2000:]


def public():
    for module in (turntale, turntale.testing):
        yield from ((name, getattr(module, name)) for name in module.__all__)
    for owner in (turntale.Table, turntale.Event, turntale.Prompt, turntale.testing.Playtest):
        for name, member in vars(owner).items():
            if not name.startswith("_") and (callable(member) or isinstance(member, property)):
                yield f"{owner.__name__}.{name}", member


def listed():
    """Map each name in the reference's first column to its parameters, if it shows them."""
    cells = re.findall(r"^\| (`.*?`) \|", REFERENCE.read_text("utf-8"), re.M)
    entries = re.findall(r"`([\w.]+)(\(.*?\))?`", " ".join(cells))
    return {"Table": "", **dict(entries)}


def signature_shown(name):
    return ast.parse(f"def f{listed()[name]}: ...").body[0].args


def parameters_shown(name):
    return {each.arg for each in ast.walk(signature_shown(name)) if isinstance(each, ast.arg)}


def test_the_reference_lists_every_public_name_and_no_other():
    assert set(listed()) == {*dict(public()), "Table.state", "Playtest.session"}


@pytest.mark.parametrize("name", [name for name in dict(public()) if listed().get(name)])
def test_the_reference_gives_the_true_parameters(name):
    thing = dict(public())[name]
    real = inspect.signature(thing).parameters.values()
    real = [each for each in real if each.name != "self" and not each.name.startswith("_")]
    positional = [each.name for each in real if each.kind < each.VAR_POSITIONAL]
    assert [each.arg for each in signature_shown(name).args] == positional
    names = parameters_shown(name)
    if turntale.Prompt in getattr(thing, "__mro__", ())[1:]:
        names.update(parameters_shown("Prompt"))  # The reference gives these once, for all prompts.
    assert names == {each.name for each in real}
