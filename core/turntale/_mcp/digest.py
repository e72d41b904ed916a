"""Cutting the API's replies down to what an assistant needs for its turn."""

import msgspec

from turntale import Block, Grid, Item, Rights, Sheet, Track
from turntale._client.audit_text import Json, change_in_words
from turntale._client.basics import barred_in_words, loose, unknown
from turntale._client.blocks import Section, Value, only_wanted, outline_of

_PROMPTS_BYTES = 2800
"""Past this, prompts are listed without their schemas, least urgent first."""
_NEWS_BYTES = 12_000
_CHANGES = 10


def rules(game: Json) -> Json:
    about = {key: game[key] for key in ("title", "summary", "credit", "seats", "phases")}
    for name, is_ruling in ("actions", False), ("rulings", True):
        about[name] = {a["id"]: a["title"] for a in game["actions"] if a["ruling"] == is_ruling}
    return about


def turn(status: Json) -> Json:
    you, names = status["you"], {seat["id"]: seat["player"] for seat in status["seats"]}
    awaited = (each["seat"] for each in status["prompts"] if not each.get("aside"))
    me = next(seat for seat in status["seats"] if seat["id"] == you)
    consent, (news, earlier) = status["consent"], _news(status)
    if consent:
        is_yours = consent["seat"] == you
        consent = _filled(consent, "id", "text", "details", "warning", "barred") | {
            "is_yours": is_yours
        }
    whole = {
        "you": _filled(me, "player", "title", "characters"),
        "now": status["title"],
        "paused": status["paused"],
        "problem": status["problem"],
        "dice_can_be_foreseen": status["predictable"],
        "lines": [each["text"] for each in status["lines"]],
        "veils": [each["text"] for each in status["veils"]],
        "earlier_passages_in_story": earlier,
        "news": news,
        "changed_on_the_sheets": list(map(change_in_words, status.get("changes", [])[:_CHANGES])),
        "consent": consent,
        "waiting_for": list(dict.fromkeys(names[seat] for seat in awaited if seat != you)),
        "channels": {each["id"]: each["title"] for each in status.get("channels", ())},
        "barred": "rights" in status and barred_in_words(msgspec.convert(status["rights"], Rights)),
        "your_prompts": _prompts(status),
        "actions": [each["id"] for each in status["actions"] if not each["ruling"]],
    }
    return {"move": status["move"], "over": status["over"]} | _non_empty(**whole)


def held_back_for_you(status: Json) -> str | None:
    """Return a seat of the stand-in's that waits only in case this seat wants to cut in."""
    people = {each["id"] for each in status["seats"] if not (each.get("bot") or each.get("away"))}
    awaited = [each["seat"] for each in status["prompts"] if not each.get("aside")]
    is_alone = people == {status["you"]} and people.isdisjoint(awaited)
    return awaited[0] if is_alone and awaited else None


def sheets(view: list[Json], part: str) -> list[Json]:
    """Return the blocks that have `part` in their titles. The part `board` finds any board."""
    wanted = loose(part)

    def is_wanted(block: Block) -> bool:
        return wanted in loose(block.title) or (wanted == "board" and isinstance(block, Grid))

    return list(map(_block, only_wanted(msgspec.convert(view, list[Block]), is_wanted)))


def _block(block: Block) -> Json:
    """An assistant reckons with tracks and boards, so it gets their numbers and every piece."""
    match block:
        case Sheet():
            parts = list(map(_block, block.blocks))
            return _non_empty(title=block.title, picture=str(block.picture or ""), parts=parts)
        case Track():
            about = _non_empty(title=block.title, note=block.note, editable=bool(block.edit))
            scale = _non_empty(size=block.size, ring=block.ring, marks=block.marks)
            return about | {"value": block.value} | scale
        case Grid():
            sides: dict[str, list[str]] = {}
            for token in block.tokens:
                side = dict(enumerate(block.sides)).get(token.side, "pieces")
                sides.setdefault(side, []).append(f"{token.square} {token.name}")
            size = _non_empty(title=block.title, columns=block.columns, rows=block.rows)
            return size | {"sides": sides}
        case _:
            return _outline(outline_of(block))


def _outline(outline: Section) -> Json:
    return _non_empty(
        title=outline.title,
        picture=str(outline.picture or ""),
        editable=bool(outline.edit_id),
        values=list(map(_value, outline.values)),
        items=list(map(_item, outline.items)),
        parts=list(map(_outline, outline.parts)),
    )


def _value(value: Value) -> object:
    if value.edit_id:
        return {"title": value.title, "value": value.with_note, "editable": True}
    return value.title, value.with_note


def _item(item: Item) -> object:
    children = list(map(_item, item.children))
    more = _non_empty(note=item.note, crossed_out=item.crossed_out, children=children)
    more |= _non_empty(picture=str(item.picture or ""))
    return {"text": item.text} | more if more else item.text


def details(status: Json, id_: str) -> Json:
    prompts = {each["id"]: each for each in _own(status)}
    prompts |= {each["id"]: each["prompt"] | {"id": each["id"]} for each in status["actions"]}
    if id_ not in prompts:
        raise unknown("prompt", id_, prompts)
    return _prompt(prompts[id_])


def _own(status: Json) -> list[Json]:
    own = (each for each in status["prompts"] if each["seat"] == status["you"])
    return sorted(own, key=lambda each: each.get("aside", False))


def _prompts(status: Json) -> list[Json]:
    listed, left = [], _PROMPTS_BYTES
    for each in _own(status):
        if _size(shown := _prompt(each)) > left:
            shown = _filled(shown, "id", "title", "help", "need_not_answer", "warning")
            shown["schema_left_out"] = "It is long. Call details with this id."
        listed.append(shown)
        left -= _size(shown)
    return listed


def _prompt(prompt: Json) -> Json:
    shown = _filled(
        prompt, "id", "title", "help", "meanwhile", "facts", "warning", "secret", "unseen"
    )
    shown |= _filled(prompt, "optional") | _non_empty(picture=_described(prompt))
    shown |= _non_empty(need_not_answer=prompt.get("aside"), seconds_given=prompt.get("time_limit"))
    return shown | {"schema": _schema(prompt, prompt["schema"])}


def _schema(prompt: Json, schema: Json) -> Json:
    """Add what each choice means, which a schema's bare ids do not say."""
    labels = [each["label"] for each in prompt.get("options", ())]
    has_twins = len(set(labels)) < len(labels)
    meanings = {
        each["id"]: ": ".join(
            filter(None, (each["group"] * has_twins, each["label"], each["help"], _described(each)))
        )
        for each in prompt.get("options", ())
    }
    meanings |= {f"{each['start']} {each['end']}": each["note"] for each in prompt.get("moves", ())}
    schema = schema | _non_empty(
        meanings={id_: text for id_, text in meanings.items() if text and text.lower() != id_},
        examples=prompt.get("suggestions", [])[:3],
    )
    if prompt.get("widget") == "text" and "takes" not in prompt:  # Only its hint says what fits.
        schema["description"] = prompt["hint"]
    for field in prompt.get("fields", ()):
        if own := schema.get("properties", {}).get(field["key"]):
            described = _filled(field, "title", "help") | _schema(field, own)
            schema["properties"] = schema["properties"] | {field["key"]: described}
    return schema


def _news(status: Json) -> tuple[list[object], int]:
    """Return the newest passages that fit, and how many more there are."""
    told = [_passage(each) for each in status["news"] if each["text"] or "picture" in each]
    earlier: int = status["earlier"]
    while len(told) > 1 and _size(told) > _NEWS_BYTES:
        told, earlier = told[1:], earlier + 1
    return told, earlier


def _passage(passage: Json) -> object:
    """The referee's lines are bare strings."""
    marks = {"by": passage["author"], "as": passage["voice"], "whispered_to": passage["to"]}
    marks |= {"table_talk": passage["kind"] == "talk", "secret": passage["private"]}
    marks["channel"] = passage.get("channel")
    shown = _non_empty(**marks, picture=_described(passage))
    return shown | {"text": passage["text"]} if shown else passage["text"]


def _described(part: Json) -> str:
    picture = part.get("picture") or {}
    return str(picture.get("description", ""))


def _filled(value: Json, *keys: str) -> Json:
    """Pick those of the keys whose values are not empty."""
    return {key: value[key] for key in keys if value.get(key)}


def _non_empty(**values: object) -> Json:
    return _filled(values, *values)


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))
