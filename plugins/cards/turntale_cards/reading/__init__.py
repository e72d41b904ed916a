"""From a file to a plan. It is imported only once a game of cards is opened."""

from contextlib import suppress

from turntale import Document, Refused
from turntale_cards.plan import Layout, Plan
from turntale_cards.reading import columns, decks, in_order, inference, plain
from turntale_cards.reading.cells import ignored
from turntale_cards.reading.sheet import Sheet, sheet_in

_PLANNERS = {
    Layout.PLAIN: plain.plan,
    Layout.COLUMNS: plain.by_columns,
    Layout.SHUFFLED: decks.shuffled,
    Layout.PHASES: columns.phases,
    Layout.SLOT_MACHINE: columns.slot_machine,
    Layout.GENERATOR: columns.generator,
    Layout.SECRETS: in_order.secrets,
    Layout.TIMED: in_order.timed,
    Layout.MONSTER: in_order.monster,
}


def read(file: Document) -> Sheet:
    sheet = sheet_in(file)
    sheet.layouts = inference.layouts_of(sheet)
    if len(sheet.layouts) == 1:
        plan = plan_of(sheet, Layout.AUTO)
        file.notes += _taken_notes(sheet, plan)
        file.summary.append(_summary(sheet.layouts[0], plan))
    else:
        settle = "To settle it, add a row of three cells: option, layout, and the right name."
        file.summary.append(f"Its layout could be {_either(sheet)}, so players are asked. {settle}")
        for layout in sheet.layouts:
            with suppress(Refused):  # That is said if the layout is chosen.
                notes = _taken_notes(sheet, plan_of(sheet, layout))
                file.notes += [f"If it is played as {layout}: {note}" for note in notes]
    sheet.problems.refuse_if_any()
    return sheet


def _taken_notes(sheet: Sheet, plan: Plan) -> list[str]:
    """Return a plan's notes, with one for each row that it has no card for, and clear them."""
    used = {id_.partition(".")[0] for id_ in plan.cards}
    unused = [row for row in sheet.rows if sheet.is_numbered and str(row.number) not in used]
    notes, plan.notes = plan.notes, []
    return [*notes, *(ignored(row, "has no text for a card") for row in unused)]


def plan_of(sheet: Sheet, layout: Layout) -> Plan:
    """Raises `Refused` if the sheet cannot be played in that layout."""
    if layout == Layout.AUTO and len(sheet.layouts) > 1:
        message = f"The sheet's layout could be {_either(sheet)}. Give it as the option layout."
        raise Refused(message, "ambiguous", field="layout", candidates=[*map(str, sheet.layouts)])
    layout = sheet.layouts[0] if layout == Layout.AUTO else layout
    if layout in sheet.plans:
        return sheet.plans[layout]
    if layout not in _PLANNERS:
        message = f"The {layout} layout is a hex map, which cannot be played here yet."
        raise Refused(message, "bad_file", field="layout")
    if sheet.is_numbered == (layout in (Layout.PLAIN, Layout.COLUMNS)):
        has = "has no header called text" if sheet.is_numbered else "has no numbers in column A"
        raise Refused(f"The sheet {has}, so it is not {layout}.", "bad_file", field="layout")
    plan = _PLANNERS[layout](sheet)
    if not plan.turns:
        sheet.problems.refuse_if_any()
        column = sheet.columns.get("text")
        under = "" if column is None else f", below the header “text” ({sheet.header.at(column)})"
        raise Refused(f"It has no cards. Write a prompt in each row{under}.", "bad_file")
    return sheet.plans.setdefault(layout, plan)


def _summary(layout: Layout, plan: Plan) -> str:
    chapters = list(dict.fromkeys(turn.chapter for turn in plan.turns))
    minutes, seconds = divmod(sum(turn.seconds for turn in plan.turns), 60)
    facts = {
        "Cards": len(plan.cards),
        "Private": sum(card.private for card in plan.cards.values()),
        "Roles": ", ".join(plan.roles),
        "Length": f"{minutes} min {seconds} s" * bool(minutes or seconds),
        "Chapters": "; ".join(chapters[:12]) + "; …" * (len(chapters) > 12),
    }
    return " ".join([f"Layout: {layout}.", *(f"{k}: {v}." for k, v in facts.items() if v)])


def _either(sheet: Sheet) -> str:
    return f"{', '.join(sheet.layouts[:-1])} or {sheet.layouts[-1]}"
