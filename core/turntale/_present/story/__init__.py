"""The story of a session, to read and keep: a status and passages, written as one document."""

from turntale._present.story.contents import in_story
from turntale._present.story.html import as_html
from turntale._present.story.markdown import as_markdown

__all__ = ["FORMATS", "in_story"]

FORMATS = {"md": as_markdown, "html": as_html}
