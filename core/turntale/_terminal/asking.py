"""Putting a question on the page."""

from collections.abc import Container

from turntale._client.prompts import spelt
from turntale._terminal.dialog import Dialog
from turntale._terminal.drawing.page import ACCENT, QUIET, STRONG, Page, glimpse
from turntale._terminal.drawing.prompts import draw_details


def draw_title(page: Page, question: Dialog) -> None:
    """Draw what a form is for. A question of one field has no title but the field's."""
    if question.prompt.fields:
        page.line((question.prompt.title, STRONG))
        draw_details(page, question.prompt, 2)
        draw_inferred(page, question, question.inferred)


def draw_field(page: Page, question: Dialog) -> None:
    """Draw the field that is being asked for, with its rule, its options and how to answer."""
    is_counted = len(question.fields) > 1 and not question.confirming
    lead = f"({question.place + 1} of {len(question.fields)}) " * is_counted
    if question.early_prose:
        page.line(("Your words are kept. Now pick one.", ACCENT))
    if question.asked.title:
        page.line((question.asked.title, STRONG), lead=(lead, ACCENT))
    draw_details(page, question.asked, 2, first=question.mentioned(question.asked).ranked)
    if hint := _hint(question) if question.hint is None else question.hint:
        page.line((hint, ACCENT), indent=2)
    if question.extras and question.asked.takes == "narration":
        titles = " ".join(each.title for each in question.extras)
        page.line((f"/more, first, also asks: {titles}", QUIET), indent=2)


def draw_inferred(page: Page, question: Dialog, keys: Container[str]) -> None:
    """Say how some fields were filled in without asking."""
    for field in () if question.sealed else question.fields:
        if field.key in keys:
            chosen = spelt(field.options, question.values[field.key])
            page.line((f"{field.title} ", QUIET), chosen, lead=page.bullet)


def completions(question: Dialog) -> list[str]:
    field = question.asked
    moves = [f"{step.start} {step.end}" for step in field.moves]
    yes_or_no = ["yes", "no"] if field.takes == "yes_or_no" else []
    return [*(option.label for option in field.options), *field.suggestions, *moves, *yes_or_no]


def _hint(question: Dialog) -> str:
    field, later = question.asked, question.fields[question.place + 1 :]
    if question.confirming:
        return "Type yes or no."
    if field.widget == "button":
        only_goes_on = field.id and not (field.aside or field.warning or field.meanwhile)
        ways = ["Press Enter to go on." if only_goes_on else "Type yes to do this."]
    elif question.sealed:
        ways = [f"Type {field.hint}. It is sealed, so nothing shows as you type."]
    elif field.widget == "board":
        ways = [f"Type {field.hint}. One square alone lists what its piece can do."]
    elif field.widget == "picture":
        ways = ["Type a picture's path, or drop it here, and then say what it shows."]
    elif field.widget == "sketch":
        ways = [f"Type {field.hint}, as in  {field.example}: It never turns. The browser can draw."]
    elif field.takes == "narration":
        ways = ["Write it." if field.written_only else "Write it, or tell it and type /aloud."]
    else:
        ways = [f"Type {field.hint}{', or the number of an idea' * bool(field.suggestions)}."]
    if question.kept is not None:
        kept = f"“{glimpse(spelt(field.options, question.kept))}”"
        verb = "keeps" if field.key in question.values else "takes"
        ways.append(f"Enter {verb} {'what you typed' if question.sealed else kept}.")
    elif field.by_mention and not question.prompt.fields:
        ways.append("Or just write, and name it as you go.")
    elif question.skippable:
        ways.append("Enter skips.")
    is_untouched = not (question.place or question.begun)
    if later and field.optional and question.prompt.optional and is_untouched:
        ways.append("/skip skips them all.")
    elif len(later) > 1 and all(each.optional for each in (field, *later)):
        ways.append("/done skips the rest.")
    if question.place == 1:
        ways.append("/back goes back.")
    return " ".join(ways)
