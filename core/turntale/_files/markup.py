"""Reducing HTML and Markdown to text and paragraphs."""

import re
from functools import cache
from html.parser import HTMLParser

from markdown_it import MarkdownIt

_UNSEEN = {"style", "script", "head", "template", "noscript", "iframe", "object", "svg"}
_PARAGRAPHS = {"p", "div", "ul", "ol", "table", "blockquote", "hr", "pre", "center", "section"}
_PARAGRAPHS |= {"h1", "h2", "h3", "h4", "h5", "h6", "details", "dl", "figure"}
_LINES = {"li", "tr", "dt", "dd", "summary"}
_INLINE = (
    "a|abbr|audio|b|big|body|br|button|cite|code|del|em|embed|figcaption|font|form|html|i|img|input"
    "|ins|kbd|label|link|mark|meta|q|s|small|source|span|strike|strong|sub|sup|tbody|td|th|thead"
    "|title|u|video"
)
_KNOWN = "|".join([*_UNSEEN, *_PARAGRAPHS, *_LINES, _INLINE])
_NO_TAG = re.compile(rf"<(?!/?(?:{_KNOWN})(?![\w-])|!|https?:)(?![^<>]*=)(?=/?[a-z])", re.I)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_DROPPED = re.compile(r"<(style|script)\b.*?(?:</\1\s*>|$)", re.I | re.S)


def text_of(markup: str) -> str:
    reader = _Reader()
    # Markdown would take the blank lines within a style for paragraphs.
    source = keeping_blanks(_TIMES.sub(r"\\*", _DROPPED.sub("", markup)))
    reader.feed(_markdown().render(source))
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def keeping_blanks(markup: str) -> str:
    """Keep a blank to fill in, such as <your name>, from being taken for a tag."""
    return _NO_TAG.sub("&lt;", markup)


@cache
def _markdown() -> MarkdownIt:
    """People indent text without meaning code."""
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = ""
        self._lists: list[int | None] = []
        """For each open list, the next item's number, if it has numbers."""
        self._at_break = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen or tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag in ("ul", "ol"):
            start = dict(attrs).get("start") or ""
            first = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
            self._break("\n" if self._lists else "\n\n")
            self._lists.append(first if tag == "ol" else None)
        elif tag == "li":
            number = self._lists[-1] if self._lists else None
            self._break("\n")
            self.pieces.append("– " if number is None else f"{number}. ")
            if number is not None:
                self._lists[-1] = number + 1
        elif tag == "br":
            self.pieces.append("\n")
            self._at_break = True
        else:
            self._edge(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            self._unseen = "" if tag == self._unseen else self._unseen
            return
        if tag in ("ul", "ol") and self._lists:
            self._lists.pop()
        self._edge(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen and (data := data.lstrip() if self._at_break else data):
            self.pieces.append(data)
            self._at_break = False

    def _edge(self, tag: str) -> None:
        if tag in _PARAGRAPHS and not self._lists:
            self._break("\n\n")
        elif tag in _LINES or (tag in _PARAGRAPHS and not self._at_break):
            self._break("\n")
        elif tag in ("td", "th"):
            self.pieces.append(" ")

    def _break(self, gap: str) -> None:
        """End the line or the paragraph, unless it has ended."""
        end = "".join(self.pieces[-3:]).rstrip(" ")
        self.pieces += [gap[len(end) - len(end.rstrip("\n")) :]] * (not end.endswith(gap))
        self._at_break = True
