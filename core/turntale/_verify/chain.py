"""Checking that the log is as it was written, and that it holds a hash which someone kept."""

from turntale._engine.chain import Broken, ChainCheck
from turntale._engine.records import Record
from turntale._present.replies import Check
from turntale._verify.indexes import IndexCheck


class ChainAudit:
    def __init__(self, indexes: IndexCheck, kept: str | None) -> None:
        self.failure: Broken | None = None
        self._check, self._indexes = ChainCheck(), indexes
        self._kept = kept
        self._found: int | None = None

    def add(self, record: Record) -> None:
        if self.failure is None:
            try:
                self._check.add(record)
                self._indexes.add(record.move)
            except Broken as broken:
                self.failure = broken
            if self._kept and record.entry.hash.startswith(self._kept):
                self._found = record.entry.move

    def result(self) -> Check:
        try:
            if self.failure:
                raise self.failure
            self._check.excuse(self._indexes.struck_since())
            self._check.finish()
            self._indexes.finish()
        except Broken as broken:
            return Check("failed", f"The chain breaks: {broken}.", broken.move)
        if self._kept and self._found is None:
            message = "No move has the hash that you kept: the log was rewritten or cut short."
            return Check("failed", message)
        kept = f" Your hash is that of move {self._found}." if self._kept else ""
        return Check("passed", f"All {self._check.move:,} moves match their hashes.{kept}")
