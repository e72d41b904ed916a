"""The hash chain.

A move's hash covers the hash before it, its nonce and its bytes. The nonce keeps a published hash
from confirming a guess at a sealed answer. The bytes hold a salted digest of each text, so that a
text and its salt can be destroyed without breaking the chain.
"""

from collections.abc import Iterable
from hashlib import sha256

import msgspec

from turntale._engine.records import Record, StoredText

SALT_BYTES = 16
"""The size of a salt or a nonce. It is fixed, so that no character can pass into one unnoticed."""

encode_request = msgspec.json.Encoder(order="sorted").encode


def chain_hash(before: str, nonce: str, body: bytes) -> str:
    return sha256((before + nonce).encode() + body).hexdigest()


def digest(salt: str, text: str) -> str:
    return sha256((salt + text).encode()).hexdigest()


def picture_digest(salt: str, data: bytes) -> str:
    return sha256(salt.encode() + data).hexdigest()


def file_digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def fingerprint(content: object, nonce: str, texts: Iterable[StoredText]) -> str:
    """Digest a request. It shares its texts' salts, so after a strike it confirms no guess."""
    salts = nonce + "".join(text.salt or "" for text in texts)
    return sha256(salts.encode() + encode_request(content)).hexdigest()[:32]


class Broken(Exception):
    """The chain does not hold at `move`."""

    def __init__(self, move: int, why: str) -> None:
        super().__init__(why)
        self.move = move


class ChainCheck:
    """Checks records one after another, from the first. Each has passed `checked_move`."""

    def __init__(self) -> None:
        self.move = 0
        self.hash = ""
        self._gone: dict[str, tuple[int, str]] = {}

    def add(self, record: Record) -> None:
        entry, move = record.entry, record.move
        number = self.move + 1
        if entry.move != number or move.move != number:
            found = move.move if entry.move == number else entry.move
            raise Broken(number, f"move {number} should come next, but this is move {found}")
        hashed = chain_hash(self.hash, entry.nonce, entry.body)
        if hashed != entry.hash or len(entry.nonce) != 2 * SALT_BYTES:
            raise Broken(number, f"move {number} does not match its hash")
        self._check_texts(record)
        named = move.file_digests
        if {key: file_digest(data) for key, data in record.files.items()} != {d: d for d in named}:
            raise Broken(
                number, f"a file of move {number} is missing, or does not match its digest"
            )
        self.excuse(move.struck)
        self.move, self.hash = number, entry.hash

    def excuse(self, struck: Iterable[str]) -> None:
        """Accept that these texts are gone."""
        for id_ in struck:
            self._gone.pop(id_, None)

    def _check_texts(self, record: Record) -> None:
        move = record.move
        if [text.id for text in record.texts] != [written.id for written in move.words]:
            raise Broken(move.move, f"move {move.move} has gained or lost a text")
        amends = move.key if move.kind == "amend" else None
        for written, kept in zip(move.words, record.texts, strict=True):
            if (kept.to, kept.amends) != (written.to, amends):
                raise Broken(move.move, f"the text {written.id} is not filed as its move says")
            salt, text = kept.salt or "", kept.text or ""
            if kept.text is None and kept.salt is None:
                self._gone.setdefault(kept.amends or kept.id, (move.move, "text"))
            elif len(salt) != 2 * SALT_BYTES or digest(salt, text) != written.digest:
                raise Broken(move.move, f"the text {written.id} does not match its digest")
            data = record.pictures.get(kept.id)
            found = "" if data is None else picture_digest(salt, data)
            if found not in ("", written.picture):
                raise Broken(move.move, f"the picture of {kept.id} does not match its digest")
            if written.picture and data is None:
                self._gone.setdefault(kept.id, (move.move, "picture"))

    def finish(self) -> None:
        """Check that each missing text was struck by a move that says so."""
        if self._gone:
            id_, (move, what) = next(iter(self._gone.items()))
            raise Broken(move, f"the {what} {id_} is gone, and no move struck it")
