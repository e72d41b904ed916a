"""The command line. It knows no game and no rule.

Start-up is most of a one-shot command's cost. So SQL, rich, structlog and the web stack are
imported only by the code paths that use them.
"""

from turntale._cli.launch import main

__all__ = ["main"]
