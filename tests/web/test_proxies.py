"""The manual's own nginx and Caddy samples, over TLS on loopback, and PgBouncer."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from tests.cli.runner import Cli
from tests.postgres import do_without
from tests.release.test_docs import ROOT, blocks
from tests.web.serving import NAMES, PATIENCE, Guest, eventually, links_of, running, until
from turntale.sessions import Store

pytestmark = pytest.mark.slow

NGINX_AROUND = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/main.log;
events {{}}
http {{
  client_body_temp_path {folder}/1; proxy_temp_path {folder}/2; fastcgi_temp_path {folder}/3;
  uwsgi_temp_path {folder}/4; scgi_temp_path {folder}/5;
  {sample}
}}
"""


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or do_without(name)


def sample(word):
    (found,) = (each for each in blocks(ROOT / "docs" / "hosting.md", "text") if word in each)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(address, family=socket.AF_INET):
    with socket.socket(family) as probe:
        return probe.connect_ex(address) == 0


@contextmanager
def started(command, log, **options):
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            yield
        finally:
            process.terminate()


def nginx(folder, port, upstream):
    site = sample("proxy_pass").replace("443", f"127.0.0.1:{port}").replace("8417", upstream)
    site = re.sub("/etc/ssl/tales.example|/var/log/nginx", str(folder), site)
    (folder / "conf").write_text(NGINX_AROUND.format(folder=folder, sample=site))
    return [program("nginx"), "-e", folder / "main.log", "-c", folder / "conf"]


def caddy(folder, port, upstream):
    """Here it has a certificate, so it is kept from asking anyone for one, or opening port 80."""
    tls = f"tls {folder}/fullchain.pem {folder}/privkey.pem"
    site = sample("reverse_proxy").replace("8417", upstream)
    site = site.replace("tales.example {", f"localhost:{port} {{\nbind 127.0.0.1\n{tls}")
    (folder / "conf").write_text(site.replace("{", "{\nadmin off\nauto_https off", 1))
    return [program("caddy"), "run", "--adapter", "caddyfile", "--config", folder / "conf"]


@pytest.mark.parametrize("proxy", [nginx, caddy])
def test_a_table_is_played_through_the_manuals_proxy_which_logs_no_link(proxy, tmp_path):
    folder, port = tmp_path / "proxy", free_port()
    folder.mkdir()
    certificate = ["-x509", "-nodes", "-keyout", "privkey.pem", "-out", "fullchain.pem"]
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(
        [program("openssl"), "req", *certificate, *names],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    trust, base = (
        ssl.create_default_context(cafile=folder / "fullchain.pem"),
        f"https://localhost:{port}",
    )
    env = {"HOME": str(folder)}

    with Store(tmp_path / "t.db") as store, ExitStack() as stack, ExitStack() as upstream:
        server = upstream.enter_context(running(store, url=base))
        stack.enter_context(
            started(proxy(folder, port, str(server.port)), folder / "out.log", env=env)
        )
        eventually(lambda: is_listening(("127.0.0.1", port)))
        client = stack.enter_context(httpx.Client(verify=trust, timeout=PATIENCE, trust_env=False))
        links = links_of(store.new("freeplayer", NAMES), base)
        ana, bo = Guest(client, links["Ana"]), Guest(client, links["Bo"])
        with bo.live() as updates:
            assert ana.post("say", headers={"origin": base}, text="Over TLS.").status_code == 200
            assert until(updates, "Over TLS.")
        assert ana.post("pause", headers={"origin": "https://other.example"}).status_code == 403
        upstream.close()
        assert (ana.get().status_code, ana.post("pause").status_code) == (502, 502)

    logged = "".join(path.read_text() for path in folder.glob("*.log"))
    assert [who for who, link in links.items() if link.rpartition("/")[2] in logged] == []


def test_sessions_are_played_backed_up_and_restored_through_pgbouncer(postgres_cluster, tmp_path):
    folder = postgres_cluster.folder
    name = postgres_cluster.new_database().partition("@/")[2].partition("?")[0]
    (folder / "bouncer.ini").write_text(
        f"[databases]\n{name} = host={folder} user=turntale\n"
        f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 2\n"
    )
    command = [program("pgbouncer"), folder / "bouncer.ini"]
    with started(command, tmp_path / "log", **postgres_cluster.as_its_user):
        eventually(lambda: is_listening(str(folder / ".s.PGSQL.6432"), socket.AF_UNIX))
        cli = Cli(f"postgresql://turntale@/{name}?host={folder}&port=6432")
        cli.ok("new", "freeplayer", "--name=camp", "--player=Ana", "--player=Bo")
        for _ in range(2):
            assert cli("run", "camp", stdin="Ana: /say Again.\n" * 12).status == 0
        with Store(cli.db) as store:
            assert store.wait({store.open("camp"): 25}, 0.3) == {}
        cli.ok("backup", tmp_path / "backup")
        cli.ok("restore", tmp_path / "backup", "--yes")
        assert (cli.ok("show", "camp")["move"], cli("doctor").status) == (25, 0)
