"""nginx, configured by the block in the hosting manual."""

import ssl

import trustme

from tests.stack.manual import code_block
from tests.stack.services import Process, free_port, listening, program

CERTIFICATES = "/etc/letsencrypt/live/arena.example.org"


def put_behind_nginx(site):
    """Call it before the site starts. nginx stops with the site."""
    port, folder, authority = free_port(), site.folder / "nginx", trustme.CA()
    folder.mkdir()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    site.plain_port, servers = free_port(), code_block("proxy_pass")
    for documented, local in {
        CERTIFICATES: str(folder),
        "arena.example.org": "127.0.0.1",
        "127.0.0.1:8000": f"127.0.0.1:{site.port}",
        "listen 80": f"listen 127.0.0.1:{site.plain_port}",
        "listen 443": f"listen 127.0.0.1:{port}",
    }.items():
        assert documented in servers
        servers = servers.replace(documented, local)
    paths = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi"))
    # One process, since root's workers would run as another user, who cannot enter this folder.
    alone = "daemon off; master_process off; pid pid; error_log stderr; events {}"
    (folder / "nginx.conf").write_text(f"{alone}\nhttp {{ access_log off; {paths}\n{servers}}}\n")
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    site.processes.append(Process(command, folder / "log", lambda: listening(port)))
    site.url = site.env["FUNCARENA_URL"] = f"https://127.0.0.1:{port}"
    site.trust = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
