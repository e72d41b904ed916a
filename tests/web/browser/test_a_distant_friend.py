"""From `serve` to a friend's first move, through a proxy that holds event streams back."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.seat import PHONE, Seat
from tests.web.serving import eventually, running
from tests.web.test_proxies import NGINX_AROUND, free_port, is_listening, program, started

# As tunnels do, it has an address that the server was never told, and does not pass that on.
TUNNEL = """
server {{
    listen 127.0.0.1:{port};
    access_log off;
    location / {{
        proxy_pass http://127.0.0.1:{upstream};
        proxy_ignore_headers X-Accel-Buffering;
        proxy_buffering on;
        gzip on;
        gzip_types text/event-stream;
    }}
}}
"""


@pytest.fixture
def tunnelled(tmp_path):
    """Give a new server, and its public address."""
    with running(tmp_path / "t.db") as server:
        site = TUNNEL.format(port=(port := free_port()), upstream=server.port)
        (tmp_path / "conf").write_text(NGINX_AROUND.format(folder=tmp_path, sample=site))
        command = [program("nginx"), "-e", tmp_path / "main.log", "-c", tmp_path / "conf"]
        with started(command, tmp_path / "out.log"):
            eventually(lambda: is_listening(("127.0.0.1", port)))
            yield server, f"http://tales.localhost:{port}"


def test_a_friend_joins_through_a_tunnel_and_stays_live(tunnelled, sit):
    server, public = tunnelled
    owner = sit(server.opening_link())
    owner.check_accessible()
    owner.follow("Start a first game")
    owner.button("Invite players by one link").click()
    owner.page.get_by_text("Are your friends elsewhere?").click()
    owner.sees(f"cloudflared tunnel --url http://127.0.0.1:{server.port}", "main")
    owner.check_accessible()
    owner.page.get_by_label("The address that it prints").fill(f" {public}/ ")
    owner.button("Use it in the links").click()
    link = owner.page.get_by_label("The invitation's link")
    expect(link).to_have_value(re.compile(f"^{public}/join/"))

    friends = [sit(link.input_value(), PHONE) for _ in range(2)]
    for friend, name in zip(friends, ("Ana", "Bo"), strict=True):
        friend.page.get_by_label("Your name").fill(name)
        friend.button("Take a seat").click()
        owner.sees(name, "#gathered")
    ana, bo = friends
    with bo.page.expect_request(re.compile(r"/scene\?.*&wait")):
        owner.button("Start the game").click()
    for number in range(3):
        ana.page.get_by_label("Say something").fill(f"Can you hear me, {number}?")
        ana.button("Talk").click()
        bo.sees(f"Can you hear me, {number}?")
    expect(bo.page.locator("#connection")).to_be_empty()


def test_the_link_that_opens_the_browser_works_once(server, client):
    link = server.opening_link()
    assert client.get(link).headers["location"] == server.owner_link.removeprefix(server.base)
    assert client.get(link).status_code == 404


def test_eight_windows_of_one_browser_all_stay_live(table, sit):
    first = sit(table.links["Ana"])
    links = [table.links[name] for name in ("Bo", "Cy", "spectator")]
    windows = [first, *(Seat(first.page.context.new_page(), links[n % 3], True) for n in range(7))]
    first.page.get_by_label("Say something").fill("Is everyone there?")
    first.button("Talk").click()
    for window in windows:
        window.sees("Is everyone there?")
        expect(window.page.locator("#connection")).to_be_empty()
