"""The manual's table of requests. To bring it up to date: python -m tests.verbs.reference"""

import re
from pathlib import Path

from turntale._client.verbs import verbs

PAGE = Path(__file__).parents[2] / "docs/reference/scripts.md"
HEAD = "| `do` | Does | Needs | Also takes |\n|---|---|---|---|\n"


def row(verb):
    needs = [f.key for f in verb.fields if f.required or (f.key == "as" and verb.needs_seat)]
    others = [f.key for f in verb.fields if f.key not in needs]
    keys = (", ".join(f"`{key}`" for key in each) for each in (needs, others))
    return f"| `{verb.name}` | {verb.summary.removesuffix('.')} | {' | '.join(keys)} |\n"


def page():
    table = HEAD + "".join(row(each) for each in verbs().values() if each.for_owner)
    return re.sub(r"\| `do` \|.*\n(\|.*\n)+", lambda _: table, PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
