"""Input that is too long to mean anything is refused before any work is done on it."""

import unicodedata

import pytest

from turntale._basics import limits
from turntale._basics.matching import normalised

MARKS = "a" + "\u0301\u0316" * 200_000


@pytest.mark.parametrize(
    "request_",
    [
        {"do": MARKS},
        {"do": "show", "as": MARKS},
        {"do": "say", "text": "Hi", "as": MARKS},
        {"do": "say", "text": "Hi", "to": [MARKS]},
        {"do": "say", "text": "Hi", "to": ["Bo"] * 50_000},
        {"do": "answer", "prompt": MARKS},
        {"do": "act", "action": MARKS},
        {"do": "act", "action": "light", "value": {"candles": MARKS, "reason": "Dark"}},
        {"do": "amend", "words": MARKS, "text": "Hi"},
        {"do": "edit", "hide": MARKS},
        {"do": "strike", "words": MARKS, "yes": True},
        {"do": "bot", "seat": MARKS},
    ],
    ids=lambda request_: "-".join(request_)[:30],
)
def test_it_is_refused_as_too_long(table, server, client, request_):
    headers = {"authorization": f"Bearer {table.session.links()[0].token}"}
    reply = client.post(f"{server.base}/api/v1/requests", json=request_, headers=headers)
    assert reply.json()["error"]["code"] == "too_long"


def test_a_long_run_of_marks_is_normalised_in_short_pieces(monkeypatch):
    lengths, normalise = [], unicodedata.normalize

    def measured(form, text):
        lengths.append(len(text))
        return normalise(form, text)

    monkeypatch.setattr(unicodedata, "normalize", measured)
    assert len(normalised(MARKS[: limits.TEXT])) == limits.TEXT - 1
    assert max(lengths) <= 200
    assert normalised("Cafe\u0301s " * 500) == "Caf\u00e9s " * 500
