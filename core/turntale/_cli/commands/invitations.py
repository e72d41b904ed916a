"""`invitation`: gathering the players of a new session by one link."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer import Argument, Option

from turntale._cli.commands.hosting import Base, base_for
from turntale._cli.invocation import invocation, store_of
from turntale._cli.options import (
    Dice,
    Files,
    GameName,
    GameOptions,
    HouseRules,
    Json,
    NewName,
    Pace,
    RequestId,
    Seed,
    Setup,
)
from turntale._cli.output import (
    print_note,
    print_ok,
    print_result,
    print_text,
    stdout_is_utf8,
    turntale_line,
)
from turntale._cli.performing import present, read_files
from turntale._client.basics import needing, pairs
from turntale._web import links
from turntale.sessions import Fault, Invitation

invitation = typer.Typer(help="Gather players by one link or QR code.", no_args_is_help=True)

Id = Annotated[str, Argument(metavar="ID", help="The invitation's id.")]
Lan = Annotated[bool, Option("--lan", help="For `serve --lan`: use this machine's address.")]


@invitation.command()
def new(
    ctx: typer.Context,
    game: GameName,
    name: NewName = None,
    option: GameOptions = None,
    house_rule: HouseRules = None,
    seed: Seed = None,
    dice: Dice = "seeded",
    setup: Setup = None,
    file: Files = None,
    pace: Pace = None,
    request: RequestId = None,
    url: Base = None,
    lan: Lan = False,
    json: Json = False,
) -> None:
    """Make an invitation, and print its link and its QR code. Guests need `serve` running."""
    files, notes = read_files(ctx, game, file)
    base = _base(ctx, url, lan)
    made = store_of(ctx, create=True).new_invitation(
        game,
        name=name,
        options=pairs("--option", option),
        house_rules=house_rule or (),
        seed=seed,
        manual_dice=dice == "manual",
        setup=setup,
        files=files,
        pace=pace,
        request=request,
    )
    _show(ctx, made, base, notes)


@invitation.command("list")
def list_(ctx: typer.Context, url: Base = None, lan: Lan = False, json: Json = False) -> None:
    """List the invitations that have yet to start."""
    base, found = _base(ctx, url, lan), store_of(ctx).invitations()
    if json:
        print_ok({"invitations": [_as_json(each, base) for each in found]})
    else:
        lines = [f"{each.id}  {each.title}: {_guests(each)}" for each in found]
        print_text("\n".join(lines) or "There are no invitations.")


@invitation.command()
def show(
    ctx: typer.Context, id_: Id, url: Base = None, lan: Lan = False, json: Json = False
) -> None:
    """Show an invitation again, with who has come."""
    _show(ctx, store_of(ctx).invitation(id_), _base(ctx, url, lan))


@invitation.command()
def start(ctx: typer.Context, id_: Id, json: Json = False) -> None:
    """Start its session. The stand-in gets each seat that is needed and was not taken."""
    session = store_of(ctx).invitation(id_).start()
    present(ctx, session, session.status(), news=f"Started the session {session.name}.")


@invitation.command()
def revoke(
    ctx: typer.Context,
    id_: Id,
    renew: Annotated[bool, Option("--renew", help="Make a new link.")] = False,
    url: Base = None,
    lan: Lan = False,
    json: Json = False,
) -> None:
    """End its link. Those who have come keep their seats."""
    base, found = _base(ctx, url, lan), store_of(ctx).invitation(id_)
    found.revoke(renew=renew)
    _show(ctx, found, base)


@invitation.command()
def remove(
    ctx: typer.Context,
    id_: Id,
    guest: Annotated[str, Argument(metavar="GUEST", help="Their name.")],
    json: Json = False,
) -> None:
    """Free a guest's seat, and end their link."""
    (found := store_of(ctx).invitation(id_)).remove(guest)
    print_result({"id": found.id, "seats": found.seats}, _guests(found), json)


@invitation.command()
def cancel(ctx: typer.Context, id_: Id, json: Json = False) -> None:
    """Call it off, and end its guests' links."""
    (found := store_of(ctx).invitation(id_)).cancel()
    print_result({"id": found.id}, f"Called off the invitation {found.id}.", json)


def _base(ctx: typer.Context, url: str | None, lan: bool) -> str:
    return links.base_of(links.lan_address(), links.PORT) if lan else base_for(ctx, url)


def _as_json(shown: Invitation, base: str) -> dict[str, Any]:
    link = shown.token and links.invitation_link(base, shown.token)
    about = {"id": shown.id, "game": shown.game, "title": shown.title}
    return about | {"link": link, "seats": shown.seats, "session": shown.session}


def _guests(shown: Invitation) -> str:
    names = [f"{seat.player} ({seat.title})" for seat in shown.seats if seat.player]
    return f"Here so far: {', '.join(names)}." if names else "Nobody has come yet."


def _show(ctx: typer.Context, shown: Invitation, base: str, notes: Sequence[str] = ()) -> None:
    about = _as_json(shown, base)
    if invocation(ctx).json:
        print_ok(about | {"notes": notes} if notes else about)
    elif shown.session:
        print_text(f"It has started, as the session {shown.session}.")
    else:
        if about["link"] and sys.stdout.isatty() and stdout_is_utf8():
            _print_qr_code(about["link"])
        print_text(about["link"] or "Its link has been revoked.")
        command = turntale_line(*invocation(ctx).options_to_show, "invitation", "start", shown.id)
        print_note(f"{shown.title}. {_guests(shown)} To start:\n  {command}")


def _print_qr_code(link: str) -> None:
    """Its colours are set, since a camera needs dark on light whatever the terminal's theme."""
    try:
        with needing("web", "A QR code"):
            import segno
    except Fault as fault:
        print_note(fault.message)
        return
    code, drawn = segno.make(link, micro=False), io.StringIO()
    code.terminal(drawn, compact=True, border=2)
    for row in drawn.getvalue().splitlines():
        print(f"\x1b[97;40m{row}\x1b[0m")
