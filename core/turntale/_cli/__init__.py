"""The command line. It knows no game and no rule.

Start-up is most of a one-shot command's cost. So SQL, rich, structlog and the web stack are
imported only by the code paths that use them.
"""

import atexit
import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from turntale.sessions import Catalog

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main(*, catalog: "Catalog | None" = None) -> int:
    """Run the program, and return its exit status. `catalog` replaces the installed plugins."""
    # Imports make many objects and no garbage. Searching them would be a quarter of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        from turntale._cli.launch import launch

        return launch(catalog=catalog)
    except KeyboardInterrupt:
        return 130
