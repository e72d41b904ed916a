"""Giving a session that is under way a newer file, or a further one."""

from typing import Annotated

from turntale._basics.errors import Refused
from turntale._engine.records import Standing
from turntale._files.document import Document
from turntale._game.changes import FieldSet
from turntale._game.models import Seat
from turntale._history.files import read_file, reading_of
from turntale._history.state import SessionState
from turntale._present.sentences import MoveAsSeen
from turntale._verbs.base import Request
from turntale._verbs.draft import Draft
from turntale._verbs.fields import argument, flag
from turntale._verbs.given_files import refs_of

_MOST_FILES, _NOTES_SHOWN = 20, 20


class Load(Request, kw_only=True):
    """Add a file to a game that takes more, or replace the one of the same name."""

    file: Annotated[str, argument("FILE", "Its path.")]
    replace: Annotated[bool, flag("Put away all the earlier files.")] = False
    yes: Annotated[bool, flag("Take it even if parts of it are left out.")] = False
    content: bytes | None = None
    """With this, `file` is only its name."""

    _group = "Keep"
    _standing = Standing.BY_THE_RULES | Standing.CARE  # A deletion has to find its file.

    def _check_allowed(self, state: SessionState, seat: Seat | None) -> None:
        """It reads from this machine's disk, so no link may ask for it."""
        raise Refused("Only the host can load a file, at the session's own page.", "not_allowed")

    def _draft(self, draft: Draft) -> None:
        state, move, match = draft.state, draft.move, draft.match_in_play()
        game = match.rules.book.game
        if (file := next((each for each in game.files if each.kept_in), None)) is None:
            raise Refused(f"{game.title} takes no file once it has begun.", "not_available")
        given = Document(self.file, self.content or b"")
        given = read_file(self.file, file.key) if self.content is None else given
        move.files = refs_of({file.key: given})
        ref = move.files[file.key]
        draft.files = {ref.digest: given.data}
        reading = reading_of(state.registry, game.id, file, ref, draft.files.__getitem__)
        if reading.notes and not self.yes:
            notes = "\n".join(reading.notes[:_NOTES_SHOWN])
            raise Refused(f"{notes}\nTo take {ref.name} as it is, add --yes.", "not_confirmed")
        ref.reading = reading.digest

        def stays(earlier: int) -> bool:
            was = state.history.move(earlier).file_refs.get(file.key)
            return not self.replace and (was is None or was.name != ref.name)

        before = getattr(match.state, file.kept_in) or [1]
        if len(kept := [*filter(stays, before)]) >= _MOST_FILES:
            raise Refused(f"A table holds {_MOST_FILES} files. Replace them with one.", "too_long")
        move.value, draft.played = len(kept) < len(before), True
        match.rules.files[file.key, move.move] = reading.content
        change = FieldSet(path=[], field=file.kept_in, value=[*kept, move.move])
        draft.record_result(match, match.set(move.move, [change], None))

    @staticmethod
    def _sentence(seen: MoveAsSeen) -> str:
        """Even a file's name may give much away."""
        return f"The table takes {'a newer' if seen.move.value else 'another'} file."
