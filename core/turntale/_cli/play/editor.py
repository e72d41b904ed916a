"""Lines from a terminal, with editing, history and completion."""

import asyncio
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.clipboard import InMemoryClipboard
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from turntale._cli.drawing.page import Page
from turntale._cli.play.keyboard import POLL_SECONDS, Cue
from turntale.sessions._printable import printable


class Editor:
    """A `Keyboard` that redraws only the line being typed."""

    attended = True

    def __init__(self, page: Page) -> None:
        self._page = page
        self._half_typed, self._half_typed_for = Document(), Cue()
        self._history = _History()
        self._output = create_output()
        if isinstance(self._output, Vt100_Output):
            self._output.enable_cpr = False  # Not every terminal answers, and no menu needs it.

    def read(self, cue: Cue, news: Callable[[], bool]) -> str | None:
        start = self._half_typed if _may_carry(self._half_typed_for, cue) else Document()
        self._half_typed, self._half_typed_for = Document(), cue
        self._history.listening = not cue.secret
        self._page.console.file.flush()
        session = self._session(cue)

        async def watch() -> None:
            while not news():
                await asyncio.sleep(POLL_SECONDS)
            if not session.app.is_done:
                self._half_typed = session.default_buffer.document
                session.app.erase_when_done = True
                session.app.exit(result=None)

        def begin() -> None:
            session.app.create_background_task(watch())

        return session.prompt(default=start, pre_run=begin)

    def forget(self) -> None:
        self._history = _History()

    def _session(self, cue: Cue) -> PromptSession[str | None]:
        """Each line gets its own session, so that nothing cut from a secret can be pasted back."""
        colours = (word if word == "bold" else f"ansi{word}" for word in cue.style.split())
        style = " ".join(colours) if self._page.console.color_system else ""
        return PromptSession(
            [(style, printable(f"{cue.name} › ".lstrip()))],
            multiline=True,
            history=self._history,
            clipboard=InMemoryClipboard(),
            completer=_Completer(cue),
            complete_style=CompleteStyle.READLINE_LIKE,
            complete_while_typing=False,
            key_bindings=_keys(),
            input_processors=[_Unseen()] if cue.unseen else [],
            output=self._output,
        )


def _may_carry(old: Cue, new: Cue) -> bool:
    """A half-typed secret may reappear only under the same cover."""
    return not old.secret or (old.name, True, old.unseen) == (new.name, new.secret, new.unseen)


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def send_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.text_before_cursor.endswith("\\"):
            buffer.delete_before_cursor()
            buffer.newline(copy_margin=False)
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    @keys.add("c-c")
    def clear_or_leave(event: KeyPressEvent) -> None:
        if event.current_buffer.text:
            event.current_buffer.append_to_history()
            event.app.erase_when_done = True
            event.app.exit(result=None)
        else:
            event.app.exit(exception=KeyboardInterrupt())

    return keys


class _History(InMemoryHistory):
    listening = True

    def append_string(self, string: str) -> None:
        if self.listening:
            super().append_string(string)


class _Unseen(Processor):
    """Shows commands, and nothing else: even a row of stars would give away a length."""

    def apply_transformation(self, given: TransformationInput) -> Transformation:
        if given.document.text.startswith("/") and not given.document.text.startswith("//"):
            return Transformation(given.fragments)
        return Transformation([], source_to_display=lambda _: 0, display_to_source=lambda _: 0)


class _Completer(Completer):
    def __init__(self, cue: Cue) -> None:
        self._cue = cue

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        command, spaced, rest = typed.partition(" ")
        if not typed.startswith("/"):
            words = () if self._cue.unseen else self._cue.answers
        elif spaced:
            typed, words = rest, self._cue.commands.get(command.lower(), ())
        else:
            words = list(self._cue.commands)
        for word in words:
            if word.casefold().startswith(typed.casefold()):
                yield Completion(printable(" ".join(word.split())), -len(typed))
