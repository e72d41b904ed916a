"""The form that starts a game."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starlette.responses import RedirectResponse, Response

from turntale import Document
from turntale._client.basics import is_blank, made_up_names, role_of, some
from turntale._web.forms import Posted, as_posted, request_id
from turntale._web.links import author_link, table_link
from turntale._web.owner.first_page import index
from turntale._web.owner.request import OwnerRequest
from turntale._web.uploads import kept
from turntale.sessions import GameInfo, Invitation, Refused

_PICTURES = "pictures"


def new(owner: OwnerRequest, given: Posted | None = None, error: Refused | None = None) -> Response:
    game = owner.store.catalog.game(owner.query.text("game"))
    if given is None:
        given = _defaults(game)
    for file in given.files.values():
        with suppress(Refused):
            opened = owner.store.catalog.game_in(file).game
            game = opened if opened.id == game.id else game
    return _form(owner, game, given, error)


def open_file(owner: OwnerRequest, form: Posted) -> Response:
    """Go from a file to the form that starts its game."""
    try:
        if (file := form.files.get("file")) is None:
            raise Refused("Choose a file first.", "bad_file")
        opened = owner.store.catalog.game_in(file)
    except Refused as refusal:
        return index(owner, refusal)
    given = _defaults(opened.game)
    given.files[opened.key] = file
    return _form(owner, opened.game, given)


def _form(
    owner: OwnerRequest, game: GameInfo, given: Posted, error: Refused | None = None
) -> Response:
    """A refused file is dropped, but the form keeps its name, so that nobody starts unawares."""
    refused = _refused(game, given)
    notes: dict[str, list[str]] = {}
    for key, file in sorted(given.files.items(), key=lambda each: each[0] != _PICTURES):
        pictures = {name: each for name, each in given.files.items() if name == _PICTURES}
        try:
            notes |= _notes(owner, game.id, {key: file} | pictures)
        except Refused:
            refused[key] = given.files.pop(key).name
    carried = kept(given.files) | {f"refused.{key}": name for key, name in refused.items()}
    carried["told"] = _digest(notes)
    asked = error and game.option_to_settle(error)
    shown = {"game": game, "given": given, "asked": asked, "kept": carried}
    return owner.page("new.html", error, notes=notes, refused=refused, **shown)


def _notes(owner: OwnerRequest, game: str, files: Mapping[str, Document]) -> dict[str, list[str]]:
    read = owner.store.catalog.read_files(game, files)
    return {key: file.notes for key, file in read.items() if file.notes}


def _digest(notes: Mapping[str, list[str]]) -> str:
    return request_id(sorted(notes.items()))


def _refused(game: GameInfo, form: Posted) -> dict[str, str]:
    """Name the refused files that have been neither replaced nor given up."""
    keys = (f.key for f in game.files if f.key not in form.files and f"without.{f.key}" not in form)
    return {key: name for key in keys if (name := form.text(f"refused.{key}"))}


def start(owner: OwnerRequest, form: Posted) -> Response:
    """Start with the players named, one and the stand-in, or made-up ones; or invite them first."""
    game = owner.query.text("game")
    about = owner.store.catalog.game(game)
    settings: dict[str, Any] = {
        "name": form.text("name").strip() or None,
        "options": {key: value for key, value in form.fields().items() if value != ""},
        "house_rules": form.all("house_rule"),
        "manual_dice": "manual_dice" in form,
        "setup": form.text("setup") or None,
        "files": form.files,
        "pace": form.text("pace").strip() or None,
    }
    try:
        if refused := _refused(about, form):
            message = f"{some(refused.values())} cannot be used, so nothing has been started."
            raise Refused(message, "bad_file")
        if missing := [f.title for f in about.files if f.needed and f.key not in form.files]:
            raise Refused(f"Choose a file first: {some(missing)}.", "bad_file")
        if (notes := _notes(owner, game, form.files)) and form.text("told") != _digest(notes):
            return new(owner, form)
        settings["request"] = form.request_id([each.data for each in form.files.values()])
        if "invite" in form:
            id_ = owner.store.new_invitation(game, **settings).id
            return RedirectResponse(f"{owner.here}/invitation?id={id_}", 303)
        if "alone" in form:
            name, seat = _own_seat(about, form.all("player"))
            return _alone(owner, owner.store.new_invitation(game, **settings), name, seat, form)
        players = _players(about, form.all("player"))
        if "every_seat" in form:
            session = owner.store.new(game, players or made_up_names(about.min_players), **settings)
            token = session.links()[0].token
            return RedirectResponse(author_link(owner.root, owner.token, token), 303)
        return owner.to_links(owner.store.new(game, players, **settings).name)
    except Refused as refusal:
        return new(owner, form, refusal)


def _own_seat(game: GameInfo, names: list[str]) -> tuple[str, str]:
    """Return the one name that is filled in, with its seat."""
    named = [(n, seat) for n, seat in zip(names, game.seats, strict=False) if not is_blank(n)]
    if len(named) != 1:
        message = f"To try it alone, type {'only ' * bool(named)}your name beside the seat"
        raise Refused(f"{message} that you want to play.", "invalid_value", field="player")
    return named[0]


def _alone(
    owner: OwnerRequest, invitation: Invitation, name: str, seat: str, form: Posted
) -> Response:
    """Go straight to the table."""
    try:
        token = invitation.join(name, seat, request=form.request_id())
        invitation.start()
    except Refused:
        invitation.cancel()
        raise
    return RedirectResponse(table_link(owner.here, invitation.seat_token(token) or ""), 303)


def _defaults(game: GameInfo) -> Posted:
    return as_posted({f"field.{option.prompt.key}": option.default for option in game.options})


def _players(game: GameInfo, names: list[str]) -> list[str]:
    """Close up the gaps in a list of players, unless that would give one of them another role."""
    titles = list(game.seats.values())
    filled = [(place, name) for place, name in enumerate(names) if not is_blank(name)]
    roles = list(map(role_of, titles))
    for seat, (place, _) in enumerate(filled):
        if roles[place : place + 1] not in ([], roles[seat : seat + 1]):
            raise Refused(f"Nobody is named for {titles[seat]}. Fill that seat.", "invalid_value")
    return [name for _, name in filled]
