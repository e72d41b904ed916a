"""The manual's commands and code run as written. The pages on plugins have tests of their own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language) and "plugins" not in page.parent.name]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def run(command, folder):
    shutil.copytree(ROOT / "docs", folder / "docs")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "TURNTALE_DB": str(folder / "manual.db")}
    done = subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pages_with("(?:sh|console)")
def test_a_pages_commands_run_and_print_what_it_shows(page, tmp_path):
    """A `console` block has commands after `$`, and their output, in which `…` is anything."""
    script, shown = [], []
    for block in blocks(page, "(?:sh|console)"):
        if not block.startswith("$ "):
            script.append(block)
        for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            script.append(rf"printf '\0'; {command} 2>&1 || true; printf '\0'")
            shown.append(output)
    printed = run(["bash", "-euc", "\n".join(script)], tmp_path).split("\0")[1::2]
    for expected, output in zip(shown, printed, strict=True):
        assert re.match(".*".join(map(re.escape, expected.split("…"))), output, re.S), output


@pytest.mark.slow
@pages_with("python")
def test_a_pages_code_runs_or_quotes_the_source(page, tmp_path):
    sources = [*(ROOT / "plugins").rglob("*.py"), *(ROOT / "docs").rglob("*.py")]
    source = "\n".join(path.read_text("utf-8") for path in sources)
    own = [block for block in blocks(page, "python") if block not in source]
    run([sys.executable, "-c", "\n".join(own)], tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S | re.M)
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []
