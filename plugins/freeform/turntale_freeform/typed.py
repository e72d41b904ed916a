"""Cutting a typed line into a form's fields. The core then reads each, as if it came alone."""

import re

from turntale import Refused

Fields = dict[str, str]

_COLON = "[:\uff1a]"
_NUMBER = r"[-+\u2212–\uff0b\uff0d]?\d+"
_QUOTED = r'["“]([^"“”]+)["”]'
_PART = re.compile(rf"(?:{_QUOTED}|\d,\d{{3}}\b|[^,;\n\uff0c\u3001])+")
_AMOUNT = re.compile(
    rf"(?:{_QUOTED}|(.*?[^\s=:]))(?:(?:\s*[=:]\s*|\s+|(?=\+)|(?<=[\"”]))({_NUMBER}(?:,\d{{3}})*))?"
)
_WORD = "(?:weak|strong)(?: hit)?|miss|match|crit(?:ical)?"
_WHEN = rf"(?:[^:;\n]{{0,12}}\d[^:;\n]{{0,12}}|{_WORD})"
_NEXT_OUTCOME = re.compile(
    rf"[;\n](?=\s{{0,20}}{_WHEN} {{0,9}}{_COLON})|,(?= ?(?:\d[-+–\d ]{{0,9}}|{_WORD}){_COLON})",
    re.IGNORECASE,
)
_MEANT_AS_SECRET = re.compile(r"^secret\b.|(\d |-)secret$|\b[Ss]ecret ?= ?\w+$")
_FOR_NOBODY = re.compile(rf'([^"“,;:\uff1a\d]{{1,100}}){_COLON}\s+[^\W\d]')
_LONGEST_PART = 200


def _check_not_meant_as_secret(line: str) -> None:
    if _MEANT_AS_SECRET.search(line.strip()):
        ways = "For a secret, use /secret_note, /secret_clock, /secret_npc and the like."
        raise Refused(f"Everyone would see that, with the word secret in it. {ways}", "ambiguous")


def _parts(line: str) -> list[str]:
    _check_not_meant_as_secret(line)
    if found := _FOR_NOBODY.match(line):
        ways = "Check the spelling, or put a name that has a colon in quotation marks."
        raise Refused(f"No character is called “{found[1]}”. {ways}", "invalid_value")
    return [part for found in _PART.finditer(line) if (part := found[0].strip())]


def names(line: str) -> list[Fields]:
    """Read `Gear, Debts`. A name that has a comma goes in quotation marks."""
    return [{"name": re.sub(f"^{_QUOTED}$", r"\1", part)} for part in _parts(line)]


def amounts(line: str) -> list[Fields]:
    """Read `Cool 2, Hard -1`. A name that ends in a number goes in quotation marks."""
    return list(map(_amount, _parts(line)))


def _amount(part: str) -> Fields:
    if len(part) > _LONGEST_PART or not (found := _AMOUNT.fullmatch(part)):
        return {"name": part}
    quoted, name, number = found.groups("")
    if number and re.search(rf"\s{_NUMBER}\s", name):
        message = f"“{part}” has two numbers. Put a comma after the first, or the name in quotes."
        raise Refused(message, "ambiguous")
    return {"name": quoted or name, "number": number.replace(",", "")}


def name_and_text(line: str) -> Fields:
    """Read `The Ledger: It is in the crypt.`"""
    _check_not_meant_as_secret(line)
    name, *text = re.split(rf"{_COLON}\s", line, maxsplit=1)
    return {"name": name, "text": text[0]} if text else {}


def character(line: str, *, has_playbooks: bool, has_sheets: bool) -> Fields:
    """Read `Vex as the Fixer: a thief of charts`, or `Okoro like Vex`."""
    fields = name_and_text(line) or {"name": line}
    ways = [("playbook", r" as (?:the |an? )?")] * has_playbooks + [
        ("sheet", " like ")
    ] * has_sheets
    for key, word in ways:
        name, *rest = re.split(word, fields["name"], maxsplit=1)
        fields |= {"name": name, key: rest[0]} if rest else {}
    return fields


def move(line: str, readings: list[str]) -> Fields:
    """Read `Hold the line: 2d6+Cool; 10+: you hold; 7-9: …`, or `Sneak: Prowl, highest`."""
    head, *told = re.split(r"[;\n]", line, maxsplit=1)
    name, *dice = re.split(rf"{_COLON}|\s=\s", head, maxsplit=1)
    if not dice:
        return {}
    fields = {"name": name, "dice": dice[0]} | ({"outcomes": told[0]} if told else {})
    rest, _, last = dice[0].strip().rpartition(" ")
    if last.lower() in readings:
        fields |= {"dice": rest.rstrip(", ") or "stat", "reading": last}
    return fields


def outcomes(line: str) -> list[Fields]:
    """Read `10+: you do it; 7-9: you do it, at a cost`."""
    pairs = (re.split(_COLON, each, maxsplit=1) for each in _NEXT_OUTCOME.split(line.strip("; \n")))
    found = [dict(zip(("when", "text"), pair, strict=False)) for pair in pairs]
    if not all("text" in each for each in found):
        raise Refused("Write each outcome as in 7-9: you do it, at a cost.", "invalid_value")
    return found
