"""A front end for a chat room, with stdin and stdout standing in for the chat service.

Run `python chat_table.py SESSION`, and type private messages to the bot, such as `Ana: 4`,
`Bo: bid = 2`, `Bo: /say The tide turns.`, `Ana: /undo` or `Cy: /allow`. A form takes JSON.
"""

import sys
from collections.abc import Callable

from turntale.sessions import Passage, Refused, Session, Store, TurntaleError, requests

EVERYONE = "everyone"


class ChatTable:
    """`send(to, text)` posts to the room, or privately to one player."""

    def __init__(self, session: Session, send: Callable[[str, str], None]) -> None:
        self.session, self.send = session, send
        self.told = 0
        self.asked: set[str] = set()

    def hear(self, player: str, message: str) -> None:
        try:
            self.session.submit(self.request(message), by=player)
        except TurntaleError as error:
            self.send(player, error.message)

    def request(self, message: str) -> requests.Request:
        command, _, text = message.partition(" ")
        waiting = self.session.consent_request()
        match command:
            case "/say":
                return requests.Say(text=text)
            case "/undo":
                return requests.Undo(expect=self.told)
            case "/allow" if waiting:
                return requests.Consent(id=waiting.id)
            case "/decline" if waiting:
                return requests.Consent(id=waiting.id, answer="decline")
            case "/auto":
                return requests.Answer(auto=True)
        if command.startswith("/"):
            raise Refused(f"{command} does nothing just now.", "unknown_command")
        key, equals, value = message.partition(" = ")
        return requests.Answer(prompt=key, value=value) if equals else requests.Answer(value=key)

    def catch_up(self) -> None:
        """Post whatever is new. Call it after `hear`, and when `Store.watch` has news."""
        with self.session.hold():
            status = self.session.status()
            for passage in self.session.passages(since=self.told):
                if not passage.ready_made:
                    self.send(EVERYONE, line_of(passage))
            for seat in status.seats:
                for passage in self.session.passages(seat.id, since=self.told):
                    if passage.private:
                        self.send(seat.player, line_of(passage))
                for prompt in self.session.status(seat.id).prompts:
                    if prompt.seat == seat.id:
                        parts = [o.label for o in prompt.options] + [f.key for f in prompt.fields]
                        text = f"{prompt.key}: {prompt.title} {parts or ''}"
                        self.ask(prompt.id, seat.player, text)
            if waiting := self.session.consent_request():
                self.ask(waiting.id, EVERYONE, f"{waiting.text} /allow or /decline?")
            if status.over:
                self.ask(f"end {status.move}", EVERYONE, "The end.")
            self.told = status.move

    def ask(self, id_: str, to: str, text: str) -> None:
        if id_ not in self.asked:
            self.asked.add(id_)
            self.send(to, text.strip())


def line_of(passage: Passage) -> str:
    if passage.kind == "heading":
        return f"== {passage.text} =="
    return f"{passage.author}: {passage.text}" if passage.author else passage.text


def main() -> None:
    with Store() as store:
        table = ChatTable(store.open(sys.argv[1]), lambda to, text: print(f"[{to}] {text}"))
        table.catch_up()
        for line in sys.stdin:
            player, _, message = line.partition(":")
            table.hear(player.strip(), message.strip())
            table.catch_up()


if __name__ == "__main__":
    main()
