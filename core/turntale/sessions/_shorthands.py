"""A method for each of the common requests."""

from collections.abc import Sequence

from turntale.sessions import requests


class Shorthands:
    """Each method builds a request, and has `make` carry it out."""

    def make(self, request: requests.Request) -> int:
        raise NotImplementedError

    # Playing

    def answer(
        self, seat: str, value: object, *, prompt: str | None = None, request: str | None = None
    ) -> int:
        """Answer the seat's one open prompt, or the `prompt` with that id or key.

        `value` is JSON, or what a person would type. None skips an optional prompt, and `ALOUD`
        stands for narration that was spoken.
        """
        return self.make(requests.Answer(as_=seat, value=value, prompt=prompt, request=request))

    def auto(self, seat: str, *, prompt: str | None = None, request: str | None = None) -> int:
        """Let the game's stand-in answer one of the seat's prompts."""
        return self.make(requests.Answer(as_=seat, auto=True, prompt=prompt, request=request))

    def act(
        self,
        seat: str,
        action: str,
        value: object = None,
        *,
        reason: str | None = None,
        request: str | None = None,
    ) -> int:
        """Take an action or make a ruling. A ruling's `reason` may also be a field of `value`."""
        act = requests.Act(as_=seat, action=action, value=value, reason=reason, request=request)
        return self.make(act)

    def say(
        self,
        seat: str,
        text: str,
        *,
        ooc: bool = False,
        voice: str | None = None,
        to: Sequence[str] = (),
        picture: bytes | None = None,
        channel: str | None = None,
        request: str | None = None,
    ) -> int:
        """Narrate, perhaps in a `voice`; talk with `ooc` or in a `channel`; or whisper `to`."""
        say = requests.Say(as_=seat, text=text, ooc=ooc, voice=voice, request=request)
        say.to, say.picture = to if isinstance(to, str) else list(to), picture
        say.channel = channel
        return self.make(say)

    # Going back

    def undo(
        self,
        seat: str | None = None,
        *,
        to: int | None = None,
        only: int | None = None,
        reason: str | None = None,
        force: bool = False,
        expect: int | None = None,
        request: str | None = None,
    ) -> int:
        """Take back the last move, or all after move `to`, or `only` one move.

        Crossing a roll, a draw or a reveal needs `force`. With `expect`, refuse unless that is
        still the newest move.
        """
        undo = requests.Undo(as_=seat, to=to, force=force, expect=expect, request=request)
        undo.only, undo.reason = only, reason
        return self.make(undo)

    def redo(
        self,
        seat: str | None = None,
        *,
        to: int | None = None,
        expect: int | None = None,
        request: str | None = None,
    ) -> int:
        """Reverse the last undo, or bring back the undone moves up to move `to`."""
        return self.make(requests.Redo(as_=seat, to=to, expect=expect, request=request))

    def restart(
        self, seat: str | None = None, *, skip: bool = False, request: str | None = None
    ) -> int:
        """Begin the current turn afresh, or `skip` to the next. What was recorded stays."""
        return self.make(requests.Restart(as_=seat, skip=skip, request=request))

    # Repair and care

    def amend(self, seat: str, words: str, text: str, *, request: str | None = None) -> int:
        """Replace a text that the seat can read. The old one stays in the log."""
        return self.make(requests.Amend(as_=seat, words=words, text=text, request=request))

    def strike(self, words: str, *, request: str | None = None) -> int:
        """Destroy a text and its amendments, here and in every fork in the store. Nobody is named.

        If this is cut short, striking the text again finishes the job.
        """
        return self.make(requests.Strike(words=words, yes=True, request=request))

    def pause(self, *, request: str | None = None) -> int:
        """Stop play, with no name and no reason. Table talk, undo and repairs stay open."""
        return self.make(requests.Pause(request=request))

    def resume(self, *, request: str | None = None) -> int:
        return self.make(requests.Resume(request=request))

    def handover(self, seat: str, player: str, *, request: str | None = None) -> int:
        """Give a seat to someone else."""
        return self.make(requests.Handover(seat=seat, player=player, request=request))

    def line(self, topic: str, *, request: str | None = None) -> int:
        """Name a topic to leave out of the story altogether. Nobody is named as having asked."""
        return self.make(requests.Line(text=topic, request=request))

    def veil(self, topic: str, *, request: str | None = None) -> int:
        """Name a topic to keep off screen. Nobody is named as having asked."""
        return self.make(requests.Veil(text=topic, request=request))
