"""The owner's first page: the games, and the store's sessions."""

from starlette.responses import RedirectResponse, Response

from turntale._web.forms import Posted
from turntale._web.links import owner_link
from turntale._web.owner.request import OwnerRequest
from turntale.sessions import Refused

_PAGE = 30


def index(owner: OwnerRequest, error: Refused | None = None) -> Response:
    offset = owner.query.number("from") or 0
    search = owner.query.text("search").strip()
    sessions = owner.store.sessions(limit=_PAGE + 1, offset=offset, search=search)
    return owner.page(
        "owner.html",
        error,
        games=(games := {game.id: game for game in owner.store.catalog.games()}),
        going=next(
            (each for each in sessions[:1] if not (each.over or each.problem or offset or search)),
            None,
        ),
        first=next(
            (each for each in games.values() if each.for_newcomers and not owner.may_reload), None
        ),
        suffixes=[s for game in games.values() for file in game.files for s in file.suffixes],
        scrub_owed=owner.store.scrub_owed(),
        failures=owner.store.catalog.failures,
        sessions=sessions[:_PAGE],
        invitations=owner.store.invitations(),
        search=search,
        older=offset + _PAGE if len(sessions) > _PAGE else None,
    )


def replace_link(owner: OwnerRequest, form: Posted) -> Response:
    return RedirectResponse(owner_link(owner.root, owner.store.replace_owner_token()), 303)
