"""One copy of a session's story."""

from collections.abc import Callable, Iterator
from functools import partial

from turntale._basics.pictures import Picture
from turntale._game.models import Seat
from turntale._history.log import Progress
from turntale._history.state import SessionState
from turntale._present.replies import Passage
from turntale._present.status import status_of, timestamp
from turntale._present.story import html
from turntale._present.story.contents import Detail, story_of
from turntale._present.story.edits import given_title, language_of
from turntale._present.story.front import title_page
from turntale._present.story.markdown import as_markdown
from turntale._present.story.plates import Plates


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
        self._front.language = language_of(state)
        self._modified = timestamp(state.last)
        self._plates = Plates(state, self._status.view)
        self._story = partial(story_of, state, seat, owner, detail, progress=progress)

    @property
    def title(self) -> str:
        return self._front.title

    @property
    def language(self) -> str:
        return self._front.language

    def passages(self, *, hidden: bool = False) -> Iterator[Passage]:
        """Stream the story as edited. With `hidden`, what edits have hidden is there too."""
        return self._story(hidden=hidden)

    def markdown(self, folder: str = "") -> Iterator[str]:
        """With a `folder`, it links to pictures there, which `pictures` then gives."""

        def address(picture: Picture) -> str:
            return (
                f"{folder}/{name}" if (name := folder and self._plates.file_name(picture)) else ""
            )

        return as_markdown(self._front, self._story(), self._status, address)

    def pictures(self) -> Iterator[tuple[str, bytes]]:
        """Stream the name and the bytes of each file that the Markdown has linked to."""
        return self._plates.files()

    def html(self) -> Iterator[str]:
        return html.as_html(self._front, self._story(), self._status, self._plates.embedded)

    def html_body(
        self,
        margin: Callable[[Passage], str] | None = None,
        address: Callable[[str, int], str] | None = None,
    ) -> Iterator[str]:
        """Stream the style and the body, for a page of one's own.

        The markup that `margin` gives follows each passage, hidden ones too, and the places whose
        ids are `title` and `end`. Pictures are embedded, unless `address` says where to fetch one,
        given its id and its move.
        """
        yield f"<style>\n{html.page_style()}</style>\n"
        draw = partial(self._plates.linked, address) if address else self._plates.embedded
        story = self._story(hidden=bool(margin))
        yield from html.body(self._front, story, self._status, draw, margin)

    def epub(self) -> bytes:
        from turntale._present.story.epub import as_epub  # Every command would load zipfile.

        return as_epub(self._front, self._story(), self._status, self._modified, self._plates)
