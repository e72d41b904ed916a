"""What 200 photographs cost a session, and what a map of 5,000 strokes does."""

from functools import partial
from io import BytesIO
from random import Random

from PIL import Image

from tests.benchmarks.commands import TURNTALE, timed_and_weighed
from tests.benchmarks.measure import Result, medians, seconds
from tests.web.serving import links_of, new_client, serving
from turntale.sessions import Store

_PHOTOGRAPHS, _SKETCHES, _STROKES = 200, 500, 10


def results(folder):
    random, paths = Random(0), {name: folder / f"{name}.db" for name in ("plain", "photos", "map")}
    moves = {
        "plain": [lambda session: session.say("Ana", "The mill.")] * _PHOTOGRAPHS,
        "photos": [lambda s: s.say("Ana", "The mill.", picture=_photograph(random))] * _PHOTOGRAPHS,
        "map": [lambda session: session.act("Ana", "sketch", _sketch(random))] * _SKETCHES,
    }
    for name, path in paths.items():
        with Store(path) as store:
            session = store.new("freeform", ["Ana", "Bo"], name="it")
            for move in moves[name]:
                move(session)

    opening = medians({name: partial(seconds, _open, path) for name, path in paths.items()}, 9)
    pages = {name: _page(path) for name, path in paths.items()}
    for what, times in ("Opening and showing", opening), ("Serving the page of", pages):
        for name, has, most in ("photos", "200 photographs", 1.5), ("map", "5,000 strokes", None):
            figures = f"{times[name] * 1000:.1f} ms against {times['plain'] * 1000:.1f} ms"
            measure = f"{what} a table with {has}, against 200 lines"
            yield Result(measure, figures, times[name] / times["plain"], most=most)
    for name, command in _COMMANDS:
        out = folder / f"{name}-{command[0]}"
        took, weight = timed_and_weighed(TURNTALE, "--db", paths[name], *command, out)
        figures = f"{took:.1f} s, for {out.stat().st_size / 1e6:.0f} MB"
        yield Result(f"`{command[0]}` with the {name}", figures, weight, most=150, unit=" MB")
    with Store(":memory:") as store:
        session, large = store.new("freeform", ["Ana"]), _photograph(random, (8160, 6144))
        took = seconds(partial(session.say, "Ana", "The mill.", picture=large))
        yield Result(
            "Taking in 50 megapixels", f"{len(large) / 1e6:.0f} MB", took * 1000, unit=" ms"
        )


_COMMANDS = [
    ("photos", ["export", "it", "-o"]),
    ("photos", ["backup"]),
    ("photos", ["story", "it", "--format", "html", "-o"]),
    ("map", ["story", "it", "--format", "html", "-o"]),
]


def _photograph(random, size=(1600, 1200)):
    """Its noise makes it about as large as a real one."""
    small = size[0] // 8, size[1] // 8
    noise = Image.frombytes("RGB", small, random.randbytes(3 * small[0] * small[1]))
    noise.resize(size, Image.Resampling.BILINEAR).save(data := BytesIO(), "JPEG", quality=90)
    return data.getvalue()


def _sketch(random):
    def stroke():
        x, y = random.randrange(900), random.randrange(900)
        return {"points": [[x + 3 * n, y + random.randrange(100)] for n in range(30)]}

    pin = {"label": "The ford", "at": [random.randrange(1000), random.randrange(1000)]}
    return {"text": "A road.", "strokes": [stroke() for _ in range(_STROKES)], "pins": [pin]}


def _open(path):
    with Store(path) as store:
        store.open("it").status("Ana")


def _page(path):
    with serving(path) as server, Store(path) as store, new_client() as client:
        link = links_of(store.open("it"), server.base)["Ana"]
        return medians({"": partial(seconds, client.get, link)}, 9)[""]
