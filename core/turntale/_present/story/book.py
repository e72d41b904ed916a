"""One copy of a session's story."""

from collections.abc import Callable, Iterator
from functools import partial

from turntale._game.models import Seat
from turntale._history.log import Progress
from turntale._history.state import SessionState
from turntale._present.replies import Passage
from turntale._present.status import status_of, timestamp
from turntale._present.story import html
from turntale._present.story.contents import Detail, story_of
from turntale._present.story.edits import given_title
from turntale._present.story.front import title_page
from turntale._present.story.markdown import as_markdown


class Book:
    """Get one from `Session.book`. It is the story as of one move, for one viewer."""

    def __init__(
        self,
        state: SessionState,
        seat: Seat | None,
        owner: bool,
        detail: Detail,
        progress: Progress | None,
    ) -> None:
        self._status = status_of(state, state.gate(seat, owner), abridged=True)
        self._front = title_page(self._status, seat, owner)
        _, self._front.edit = given_title(state, state.gate(None))
        self._modified = timestamp(state.last)
        self._story = partial(story_of, state, seat, owner, detail, progress=progress)

    @property
    def title(self) -> str:
        return self._front.title

    def passages(self, *, hidden: bool = False) -> Iterator[Passage]:
        """Stream the story as edited. With `hidden`, what edits have hidden is there too."""
        return self._story(hidden=hidden)

    def markdown(self) -> Iterator[str]:
        return as_markdown(self._front, self._story(), self._status)

    def html(self) -> Iterator[str]:
        return html.as_html(self._front, self._story(), self._status)

    def html_body(self, margin: Callable[[Passage], str] | None = None) -> Iterator[str]:
        """Stream the style and the body, for a page of one's own.

        The markup that `margin` gives follows each passage, hidden ones too, and the places whose
        ids are `title` and `end`.
        """
        yield f"<style>\n{html.page_style()}</style>\n"
        yield from html.body(self._front, self._story(hidden=bool(margin)), self._status, margin)

    def epub(self) -> bytes:
        from turntale._present.story.epub import as_epub  # Every command would load zipfile.

        return as_epub(self._front, self._story(), self._status, self._modified)
