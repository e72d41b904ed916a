"""Walking the lines of a script, never further ahead than it takes to see a block end."""

from collections.abc import Iterable

from turntale._client.basics import is_blank, limits, normalised
from turntale._client.input import InputLine, too_long
from turntale._client.typed_line import check_one_line
from turntale.sessions import Refused


class BadLine(Refused):
    """A refusal of a line below the first of its step."""

    def __init__(self, line: InputLine, refusal: Refused) -> None:
        super().__init__(refusal.message, refusal.code)
        self.line = line.number


def depth(line: InputLine) -> int:
    margin = line.text.removesuffix(line.text.lstrip())
    return len(margin.expandtabs(4))


def is_comment(line: InputLine) -> bool:
    return normalised(line.text).lstrip().startswith("#")


class Cursor:
    def __init__(self, lines: Iterable[InputLine], *, blank_ends_block: bool) -> None:
        self._lines = iter(lines)
        self._blank_ends_block = blank_ends_block
        self._ahead: InputLine | None = None

    def next_step(self) -> InputLine | None:
        """Return the next line that is neither blank nor a comment."""
        ahead, self._ahead = self._ahead, None
        steps = (line for line in self._lines if not (_is_blank(line) or _is_only_comment(line)))
        return ahead or next(steps, None)

    def block_below(self, head: InputLine) -> list[InputLine]:
        """Take the lines that are indented further than `head`: all of them, even to refuse one."""
        block: list[InputLine] = []
        size = 0
        for line in self._lines:
            if _is_blank(line):
                if self._blank_ends_block:
                    break
            elif depth(line) > depth(head):
                if (size := size + len(line.text)) <= limits.REQUEST_BYTES:
                    block.append(line)
            elif not _is_only_comment(line):
                self._ahead = line
                break
        if size > limits.REQUEST_BYTES:
            raise too_long()
        for line in block:
            if problem := line.problem or _hidden_step(line):
                raise BadLine(line, problem)
        return block


def _hidden_step(line: InputLine) -> Refused | None:
    try:
        check_one_line(line.text)
    except Refused as refusal:
        return refusal
    return None


def _is_only_comment(line: InputLine) -> bool:
    return is_comment(line) and not _hidden_step(line)


def _is_blank(line: InputLine) -> bool:
    return is_blank(line.text) and not line.problem
