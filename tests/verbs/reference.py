"""The manual's tables of commands and requests. To renew them: python -m tests.verbs.reference"""

import re
from pathlib import Path

import typer

from turntale._cli.app import app
from turntale._client.verbs import verbs

FOLDER = Path(__file__).parents[2] / "docs/reference"
COMMON = {"--json", "--all", "--request"}


def code(words):
    return ", ".join(f"`{each}`" for each in words)


def command_rows(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_rows(command, (*path, name))
            continue
        usage, options = [*path, name], []
        for each in command.params:
            if each.param_type_name == "argument":
                word = (each.metavar or each.name.upper()).strip("[]").replace("|", r"\|")
                usage.append(word if each.required else f"[{word}]")
            elif each.required:
                usage.append(f"{each.opts[0]} {each.metavar}")
            elif not (each.hidden or COMMON & set(each.opts)):
                options += [each.opts[0], *each.secondary_opts]
        yield f"`{' '.join(usage)}`", command.help.partition("\n")[0].rstrip("."), code(options)


def request_rows():
    for verb in (each for each in verbs().values() if each.for_owner):
        needs = [f.key for f in verb.fields if f.required or (f.key == "as" and verb.needs_seat)]
        yield f"`{verb.name}`", code(needs), code(f.key for f in verb.fields if f.key not in needs)


def with_table(name, head, rows):
    lines = [f"| {' | '.join(row)} |\n" for row in (head, *rows)]
    table = "".join([lines[0], "|---|---|---|\n", *lines[1:]])
    old = rf"^\| {head[0]} \|.*\n(\|.*\n)+"
    text, count = re.subn(old, lambda _: table, (FOLDER / name).read_text("utf-8"), flags=re.M)
    assert count == 1
    return FOLDER / name, text


def pages():
    commands = command_rows(typer.main.get_command(app))
    yield with_table("commands.md", ("Command", "Does", "Options"), commands)
    yield with_table("scripts.md", ("`do`", "Needs", "Also takes"), request_rows())


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text, "utf-8")
