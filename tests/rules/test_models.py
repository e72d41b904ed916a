from typing import ClassVar

from turntale import Model


class Hand(Model):
    SUITS: ClassVar[list[str]] = ["cups", "coins"]
    cards: list[str] = ["fool"]


def test_a_class_variable_is_no_field():
    assert Hand.__struct_fields__ == ("cards",)
    assert Hand.SUITS == Hand().SUITS == ["cups", "coins"]


def test_a_default_is_not_shared():
    Hand().cards.append("tower")
    assert Hand().cards == ["fool"]
