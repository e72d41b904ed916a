"""Reducing HTML and Markdown to text and paragraphs."""

import re
from functools import cache
from html.parser import HTMLParser
from typing import TYPE_CHECKING

from turntale._files.text import clean

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNSEEN = {"style", "script", "head", "template", "noscript", "iframe", "object", "svg"}
_PARAGRAPHS = {"p", "div", "ul", "ol", "table", "blockquote", "hr", "pre", "center", "section"}
_PARAGRAPHS |= {"h1", "h2", "h3", "h4", "h5", "h6", "details", "dl", "figure"}
_LINES = {"li", "tr", "dt", "dd", "summary"}
_NEVER_A_BLANK = re.compile("[bipu]|br|hr|li|[ou]l|t[dhr]|h[1-6]|em|div|span|strong|small|center")
_TAG = re.compile(r"<([a-z][\w-]*+)(?!:)([^<>]*+)", re.IGNORECASE)
_BLANK = "\ufdd2"
"""Stands for the `<` of a blank while the markup around it is read."""

_MARKUP = re.compile(r"[<&*_`\[\\~|]|^\s*(?:[-+#>=]|\d+[.)])|\s\n|\n\s", re.MULTILINE)
_DROPPED = re.compile(r"<(style|script)\b.*?(?:</\1\s*>|$)", re.IGNORECASE | re.DOTALL)
_LITERAL = re.compile(
    r"(?<=\d)\*(?=\d)"  # 2*3*4
    r"|(?<![^\s(\"“])(?<!^)_{3,}(?!\w)|^_{3,}(?=[^\w\n])"  # A line to write on
    r"|^ *\[(?=[^\[\]\n]*\]:(?! *<?(?:https?:|[#/])))",  # [Name]: "Why?"
    re.MULTILINE,
)


def plain_text(markup: str) -> str:
    """Reduce HTML and Markdown to text and paragraphs. Styles, scripts and pictures are dropped."""
    if not _MARKUP.search(markup := clean(markup)):
        return markup.strip()
    # Markdown would take the blank lines within a style for paragraphs.
    return html_to_text(parser().render(_DROPPED.sub("", keeping_blanks(markup))))


@cache
def parser() -> "MarkdownIt":
    """People indent text without meaning code."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")


def keeping_blanks(markup: str) -> str:
    """Keep a blank to fill in, such as <object> or [Name], from being taken for markup."""
    closed = set(re.findall(r"</([\w-]+)", markup.lower()))

    def kept(tag: re.Match[str]) -> str:
        name, rest = tag[1].lower(), tag[2].strip(" /")
        if rest in ("", "open"):
            is_markup = name in closed or bool(_NEVER_A_BLANK.fullmatch(name))
        else:
            is_markup = bool(re.match(r"\s*[\w:-]+\s*=", rest)) or (name in closed and "=" in rest)
        return tag[0] if is_markup else _BLANK + tag[0][1:]

    return _LITERAL.sub(lambda found: re.sub(r"\S", r"\\\g<0>", found[0]), _TAG.sub(kept, markup))


def html_to_text(html: str) -> str:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
    return clean(re.sub(r"\n{3,}", "\n\n", "\n".join(lines))).strip().replace(_BLANK, "<")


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
