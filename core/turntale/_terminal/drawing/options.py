"""Drawing a list of options. Each keeps its number, however the list is ordered or cut."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from turntale import Option
from turntale._client.basics import LONG_LIST, loose
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, Page

_MENTIONS_TO_SHOW = 4
_LINES_OF_A_LONG_LIST = 10


def draw_each(
    page: Page,
    options: Sequence[Option[str]],
    places: Iterable[int],
    indent: int,
    ids: bool = False,
) -> None:
    """Give a line to each option at these places, from 0. With `ids`, show what scripts type."""
    for place in places:
        option = options[place]
        named = ids and loose(option.id) != loose(option.label)
        picture = f"[Picture: {option.picture}]" if option.picture else ""
        about = " ".join(
            filter(None, (": ".join(filter(None, (option.group, option.help))), picture))
        )
        page.line(
            option.label,
            (f" [{option.id}]" if named else "", QUIET),
            page.note(about),
            lead=(f"{place + 1:>{len(str(len(options)))}}. ", ACCENT),
            indent=indent,
        )


def draw_menu(page: Page, options: Sequence[Option[str]], first: list[int], indent: int) -> None:
    """Draw the `first` options, and then the others in no more room than a screen has."""
    first = first[:_MENTIONS_TO_SHOW]
    draw_each(page, options, first, indent)
    rest = [place for place in range(len(options)) if place not in first]
    if len(options) <= LONG_LIST:
        draw_each(page, options, rest, indent)
        return
    groups: dict[str, list[int]] = {}
    for place in rest:
        groups.setdefault(options[place].group, []).append(place)
    lines = [_in_a_row(page, options, places) for places in groups.values()]
    rows = sum(1 + sum(cell_len(part[0]) for part in line) // (page.width - 12) for line in lines)
    if rows <= _LINES_OF_A_LONG_LIST and not (first and any(groups)):
        for line in lines:
            page.line(*line, indent=indent)
        return
    if ungrouped := groups.pop("", []):
        page.line(*_in_a_row(page, options, ungrouped[:LONG_LIST]), indent=indent)
    counts = [f"{group} ({len(places)})" for group, places in groups.items()]
    if more := len(ungrouped[LONG_LIST:]):
        counts.append(f"{more} more")
    page.line(page.sign(" · ").join(counts), lead=("Also: ", QUIET), indent=indent)
    page.line(("/find WORD searches the list, and /find alone shows it all.", QUIET), indent=indent)


def _in_a_row(
    page: Page, options: Sequence[Option[str]], places: list[int]
) -> list[tuple[str, str]]:
    """Run some options of one group together. Help that they share is given once."""
    group, helps = options[places[0]].group, {options[place].help for place in places}
    shared = helps.pop() if len(helps) == 1 else ""
    spans = [
        (group, STRONG),
        (f" ({shared})" if group and shared else "", QUIET),
        (": " * bool(group), ""),
    ]
    for place in places:
        own = "" if group and shared else options[place].help
        spans += [(f"{place + 1}.\N{NO-BREAK SPACE}", ACCENT), (options[place].label, "")]
        spans.append((f" ({own})" * bool(own) + "  ", QUIET))
    return spans


def places_holding(options: Sequence[Option[str]], words: str) -> list[int]:
    wanted = loose(words).split()
    texts = (loose(f"{each.label} {each.group} {each.help}") for each in options)
    return [place for place, text in enumerate(texts) if all(word in text for word in wanted)]
