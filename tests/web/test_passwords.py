"""No password crosses a network without TLS, unless its address asks for that."""

import socketserver
import threading

import pytest

from tests.record.playing import faulted, open_store, refused, start
from turntale._notify import messages


class MailServer(socketserver.StreamRequestHandler):
    """Offers no TLS, and takes any password."""

    def handle(self):
        self.wfile.write(b"220 test\r\n")
        for line in self.rfile:
            self.server.heard.append(line.split()[0].upper())
            is_hello = line.upper().startswith(b"EHLO")
            self.wfile.write(b"250-test\r\n250 AUTH PLAIN\r\n" if is_hello else b"535 No\r\n")


class DatabaseServer(socketserver.BaseRequestHandler):
    """Declines TLS, and asks for the password in clear."""

    def handle(self):
        while message := self.request.recv(1024):
            self.server.heard.append(message)
            if message.startswith(b"p"):
                return
            self.request.sendall(b"N" if len(message) == 8 else b"R\0\0\0\x08\0\0\0\x03")


@pytest.fixture
def listen():
    servers = []

    def listen(handler, host="127.0.0.1"):
        servers.append(server := socketserver.TCPServer((host, 0), handler))
        server.heard = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return server.heard, "{}:{}".format(*server.server_address)

    yield listen
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("mailto://ana:hunter2@mail.example", "mailtos://"),
        ("mailto://mail.example?user=ana&pass=hunter2", "mailtos://"),
        ("json://ana:hunter2@hook.example", "jsons://"),
        ("json://hook.example?+Authorization=hunter2", "jsons://"),
        ("json://hook.example?+X-Api-Key=hunter2", "jsons://"),
        ("json://ana:hunter2@hook.example?mode=insecure", "jsons://"),
        ("ntfy://ana:hunter2@push.example/topic", "ntfys://"),
        ("gotify://push.example/hunter2", "gotifys://"),
        ("nonsense", "mailtos://"),
    ],
)
def test_an_address_that_would_send_one_in_clear_is_refused(address, advice):
    with refused("bad_address", advice) as caught:
        start(open_store()).notify("Ana", address)
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(
    "address",
    [
        "mailtos://ana:hunter2@mail.example",
        "mailto://ana:hunter2@gmail.com",
        "mailto://ana:hunter2@mail.example?mode=insecure",
        "json://ana:hunter2@hook.example?tls=no",
        "ntfy://anas-secret-topic",
        "ntfy://127.0.0.1:9/topic?mode=private",
        "discord://1234567890/hunter2hunter2",
    ],
)
def test_any_other_is_taken(address):
    session = start(open_store())
    session.notify("Ana", address)
    assert session.notified() == {"seat1": True}


@pytest.mark.parametrize(("query", "is_sent"), [("", False), ("&tls=no", True)])
def test_a_stored_address_logs_in_without_tls_only_if_it_asks_to(listen, query, is_sent):
    heard, host = listen(MailServer)
    messages.send(
        f"mailto://ana:hunter2@{host}?from=a@example.org&to=b@example.org{query}", "A", "B"
    )
    assert (b"EHLO" in heard, b"AUTH" in heard) == (True, is_sent)


@pytest.mark.parametrize(("query", "is_sent"), [("", False), ("?sslmode=disable", True)])
def test_so_does_a_database_on_another_host(listen, query, is_sent):
    heard, host = listen(DatabaseServer, "127.0.0.2")
    with faulted("store_failed"):
        open_store(f"postgresql://ana:hunter2@{host}/tales{query}")
    assert heard
    assert any(b"hunter2" in each for each in heard) == is_sent
