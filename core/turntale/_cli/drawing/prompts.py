"""Drawing a question: what is asked, its rule, and what each answer earns."""

from turntale._cli.drawing.page import ACCENT, QUIET, STRONG, Page
from turntale._rules.matching import loose
from turntale.sessions import PromptInfo


def wanted(prompt: PromptInfo) -> str:
    """Say in a few words what answers a prompt."""
    match prompt.kind:
        case "number":
            return f"a number from {prompt.min} to {prompt.max}"
        case "dice":
            count = prompt.schema.get("minItems")
            faces = "one face" if count == 1 else f"{count} faces, spaced apart, each"
            return f"{faces} from 1 to {prompt.max}"
        case "yes_no":
            return "yes or no"
        case "confirm":
            return "yes, when you mean it"
        case "choice":
            return "a number or a name from the list"
        case "several":
            count = prompt.min if prompt.min == prompt.max else f"{prompt.min} to {prompt.max}"
            return f"{count} from the list, separated by commas"
        case "grid_move" if prompt.moves:
            return f"two squares, such as {prompt.moves[0].start} {prompt.moves[0].end}"
        case "form":
            return "a form"
        case _ if prompt.max_words:
            return "one word" if prompt.max_words == 1 else f"up to {prompt.max_words} words"
        case "narration":
            return "a passage of the story"
        case _:
            return "your own words"


def draw_details(page: Page, prompt: PromptInfo, indent: int, *, ids: bool = False) -> None:
    """Draw what goes under a prompt's title. With `ids`, show it as a script would answer it."""
    if prompt.help:
        page.line((prompt.help, QUIET), indent=indent)
    width = len(str(len(prompt.options)))
    for place, option in enumerate(prompt.options, 1):
        named = ids and loose(option.id) != loose(option.label)
        page.line(
            option.label,
            (f" [{option.id}]" if named else "", QUIET),
            (page.sign(" · ") + option.help if option.help else "", QUIET),
            lead=(f"{place:>{width}}. ", ACCENT),
            indent=indent,
        )
    if prompt.suggestions and ids:
        page.line("; ".join(prompt.suggestions), lead=("Ideas: ", QUIET), indent=indent)
    for place, idea in enumerate(() if ids else prompt.suggestions, 1):
        page.line(idea, lead=(f"{place}. ", ACCENT), indent=indent)
    _draw_moves(page, prompt, indent)


def draw_form(page: Page, prompt: PromptInfo, indent: int) -> None:
    """Draw all of a form's fields at once, under the keys that fill them."""
    for field in prompt.fields:
        takes = wanted(field) + ", optional" * field.optional
        title = (field.title, STRONG)
        page.line(title, (f" ({takes})", QUIET), lead=(f"{field.key}: ", ACCENT), indent=indent)
        draw_details(page, field, indent + 2, ids=True)


def _draw_moves(page: Page, prompt: PromptInfo, indent: int) -> None:
    """List the legal moves by starting square. A move with a note gets a line of its own."""
    arrow = " to " if page.plain else " → "
    quiet: dict[str, list[str]] = {}
    for step in prompt.moves:
        if not step.note:
            quiet.setdefault(step.start, []).append(step.end)
    for start, ends in quiet.items():
        page.line(" ".join(ends), lead=(f"{start:>3}{arrow}", ACCENT), indent=indent)
    for step in prompt.moves:
        if step.note:
            lead = (f"{step.start:>3}{arrow}", ACCENT)
            page.line((step.end, STRONG), page.sign(" · "), step.note, lead=lead, indent=indent)
