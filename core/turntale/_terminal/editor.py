"""Lines from a terminal, with editing, history and completion."""

import asyncio
import time
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.clipboard import InMemoryClipboard
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from turntale._client.basics import clock_face, printable
from turntale._client.typed_line import is_command
from turntale._terminal.drawing.page import Page
from turntale._terminal.keyboard import POLL_SECONDS, LinePrompt


class Editor:
    """A `Keyboard` that redraws only the line being typed."""

    attended = True

    def __init__(self, page: Page) -> None:
        self._page = page
        self._half_typed, self.begun_at = Document(), LinePrompt()
        self._history = _History()
        self._output = create_output()
        if isinstance(self._output, Vt100_Output):
            self._output.enable_cpr = False  # Not every terminal answers, and no menu needs it.

    @property
    def half_typed(self) -> str:
        return self._half_typed.text

    def read(self, prompt: LinePrompt, news: Callable[[], bool]) -> str | None:
        prompt, is_kept = prompt.going_on_from(self.begun_at, self._half_typed.text)
        start = self._half_typed if is_kept else Document()
        self._half_typed, self.begun_at = Document(), self.begun_at if start.text else prompt
        start = Document(prompt.recalled) if prompt.editing and not start.text else start
        self._history.listening = not prompt.secret
        if prompt.recalled and prompt.recalled not in self._history.get_strings()[-1:]:
            self._history.append_string(prompt.recalled)
        self._page.console.file.flush()
        session = self._session(prompt)

        async def watch() -> None:
            while not news():
                await asyncio.sleep(POLL_SECONDS)
            if not session.app.is_done:
                self._half_typed = session.default_buffer.document
                session.app.erase_when_done = True
                session.app.exit(result=None)

        def note_if_erased(buffer: Buffer) -> None:
            self.begun_at = self.begun_at if buffer.text else prompt

        def begin() -> None:
            session.default_buffer.on_text_changed += note_if_erased
            session.app.create_background_task(watch())

        return session.prompt(default=start, pre_run=begin)

    def forget(self) -> None:
        self._history = _History()

    def _session(self, prompt: LinePrompt) -> PromptSession[str | None]:
        """Each line gets its own session, so that nothing cut from a secret can be pasted back."""
        colours = (word if word == "bold" else f"ansi{word}" for word in prompt.style.split())
        style = " ".join(colours) if self._page.console.color_system else ""

        def message() -> StyleAndTextTuples:
            countdown = f"[{clock_face(prompt.due - time.time())}] " * bool(prompt.due)
            return [("", countdown), (style, printable(f"{prompt.name} › ".lstrip()))]

        return PromptSession(
            message,
            refresh_interval=POLL_SECONDS * bool(prompt.due),
            multiline=True,
            history=self._history,
            clipboard=InMemoryClipboard(),
            completer=_Completer(prompt),
            complete_style=CompleteStyle.READLINE_LIKE,
            complete_while_typing=False,
            key_bindings=_keys(prompt),
            input_processors=[_Unseen()] if prompt.unseen else [],
            output=self._output,
        )


def _keys(prompt: LinePrompt) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    @keys.add("c-j")
    def send_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.text_before_cursor.endswith("\\"):
            buffer.delete_before_cursor()
            buffer.newline(copy_margin=False)
        elif _more_is_coming(event) and prompt.takes_paste(buffer.text):
            buffer.newline(copy_margin=False)  # Not every terminal marks a paste as one.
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


def _more_is_coming(event: KeyPressEvent) -> bool:
    keys = event.app.key_processor
    keys.feed_multiple([] if keys.input_queue else event.app.input.read_keys())
    return bool(keys.input_queue)


class _History(InMemoryHistory):
    listening = True

    def append_string(self, string: str) -> None:
        if self.listening:
            super().append_string(string)


class _Unseen(Processor):
    """Shows commands, and nothing else: even a row of stars would give away a length."""

    def apply_transformation(self, given: TransformationInput) -> Transformation:
        if is_command(given.document.text):
            return Transformation(given.fragments)
        return Transformation([], source_to_display=lambda _: 0, display_to_source=lambda _: 0)


class _Completer(Completer):
    def __init__(self, prompt: LinePrompt) -> None:
        self._prompt = prompt

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        command, spaced, rest = typed.partition(" ")
        if not is_command(typed):
            words = () if self._prompt.unseen else self._prompt.answers
        elif spaced:
            typed, words = rest, self._prompt.commands.get(command.lower(), ())
        else:
            words = list(self._prompt.commands)
        for word in words:
            if word.casefold().startswith(typed.casefold()):
                yield Completion(printable(" ".join(word.split())), -len(typed))
