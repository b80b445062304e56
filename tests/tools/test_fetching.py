import gzip
import itertools
import shutil
import socket
import ssl
import subprocess
import time

import httpx
import pytest

from tests.tools.loopback import Reply, serve
from tutorgraph import fetching
from tutorgraph.errors import ServiceError
from tutorgraph.fetching import Refused, fetch, is_public
from tutorgraph.sources.decoding import decode


def test_the_address_rule():
    private = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
        ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:4700::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_refused_by_any_name_and_after_a_redirect(name, monkeypatch):
    reached = []
    with serve(lambda request: reached.append(request) or Reply()) as host:
        target = f"http://{host.replace('127.0.0.1', name)}/"
        with serve(lambda request: Reply(status=302, headers={"Location": target})) as allowed:
            monkeypatch.setenv("TUTORGRAPH_PRIVATE_HOSTS", allowed)
            for url in (target, f"http://{allowed}/"):
                with pytest.raises(Refused, match="private address"):
                    fetch(url)
    assert reached == []


@pytest.fixture
def lookups(monkeypatch):
    """The name pages.test stands for loopback, which passes for public."""
    asked, look_up = [], socket.getaddrinfo
    monkeypatch.setattr(fetching, "is_public", lambda address: True)
    monkeypatch.setattr(socket, "getaddrinfo", lambda h, *a, **k: asked.append(h) or look_up("127.0.0.1", *a, **k))
    return asked


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_the_checked_address_is_the_one_connected_to_and_tls_checks_the_name(lookups, monkeypatch, tmp_path):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=pages.test -addext"
    subprocess.run([*make.split(), "subjectAltName=DNS:pages.test"], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setattr(fetching, "trusted_roots", lambda: ssl.create_default_context(cafile=tmp_path / "cert"))
    with serve(lambda request: Reply(request.headers["Host"]), tls) as host:
        named = host.replace("127.0.0.1", "pages.test")
        assert fetch(f"https://{named}/").data == named.encode()
        assert lookups.count("pages.test") == 1
        with pytest.raises(ServiceError, match="certificate"):
            fetch(f"https://other.{named}/")


def test_a_proxy_is_given_the_name(lookups, monkeypatch):
    with serve(lambda request: Reply(request.headers["Host"])) as proxy:
        monkeypatch.setenv("http_proxy", f"http://{proxy}")
        monkeypatch.setenv("no_proxy", "")
        assert fetch(f"http://{proxy.replace('127.0.0.1', 'pages.test')}/").data.startswith(b"pages.test")


@pytest.mark.parametrize("url", ["file:///notes.txt", "notes.txt", "http://", "http://[", "http://a\0b/", ""])
def test_only_web_addresses_are_read(url):
    with pytest.raises(ServiceError, match="could not be fetched"):
        fetch(url, allow_private=True)


@pytest.mark.parametrize(
    ("path", "kind", "suffix"),
    [
        ("a.php", "text/html; charset=utf-8", ".html"),
        ("2401.00001", "application/pdf", ".pdf"),
        ("README.MD", "text/plain", ".md"),
        ("notes", "text/plain", ".txt"),
        ("a.docx?x=1", "application/octet-stream", ".docx"),
    ],
)
def test_redirects_are_followed_and_the_format_is_named(path, kind, suffix):
    moved = Reply(status=301, headers={"Location": f"/{path}"})
    packed = Reply(gzip.compress(b"text"), headers={"Content-Type": kind, "Content-Encoding": "gzip"})
    with serve(lambda request: moved if request.path == "/" else packed) as host:
        assert fetch(f"http://{host}/", allow_private=True) == fetching.Download(
            f"http://{host}/{path}", b"text", suffix
        )


def test_the_charset_in_the_header_outranks_the_pages_own():
    page = '<meta charset="windows-1250"><p>It costs 5 €.'
    reply = Reply(page.encode("iso-8859-15"), headers={"Content-Type": "text/html; charset=iso-8859-15"})
    with serve(lambda request: reply) as host:
        assert decode(fetch(f"http://{host}/", allow_private=True).data) == page


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "HTTP 404"),
        (Reply(status=302, headers={"Location": "/"}), "redirects"),
        (Reply(itertools.repeat(b"x" * 1000)), "larger than"),
        (Reply(gzip.compress(b"x" * 10**6), headers={"Content-Encoding": "gzip"}), "larger than"),
        (Reply(b"x", headers={"Content-Encoding": "gzip, gzip"}), "compressed"),
        (Reply(b"half", headers={"Content-Length": "8"}), "complete"),
        (Reply(time.sleep(0.02) or b"x" for _ in itertools.count()), "took too long"),
    ],
)
def test_limits_and_faults_are_named(reply, cause):
    with serve(lambda request: reply) as host, pytest.raises(ServiceError, match=cause):
        fetch(f"http://{host}/", allow_private=True, max_bytes=10_000, timeout=0.3 if "long" in cause else 20)


def test_a_cookie_set_on_a_redirect_goes_back_to_its_own_host_only(lookups):
    def answer(request):
        if request.path == "/start" and not request.headers["Cookie"]:
            return Reply(status=302, headers={"Set-Cookie": "seen=1; Path=/", "Location": "/start"})
        if request.path == "/start":
            return Reply(status=302, headers={"Location": f"http://other.test:{port}/end"})
        return Reply(f"cookie: {request.headers['Cookie']}")

    with serve(answer) as host:
        port = host.partition(":")[2]
        assert fetch(f"http://pages.test:{port}/start").data == b"cookie: None"


def test_the_operators_contact_is_sent(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_CONTACT", "tides@example.org")
    with serve(lambda request: Reply(request.headers["User-Agent"])) as host:
        assert fetch(f"http://{host}/", allow_private=True).data == b"tutorgraph (tides@example.org)"


def test_a_proxys_range_of_addresses_can_be_allowed(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(("198.18.0.7", 0),)])
    url = httpx.URL("https://pages.test/")
    with pytest.raises(Refused, match="your proxy's"):
        fetching.public_routes(url)
    monkeypatch.setenv("TUTORGRAPH_PRIVATE_HOSTS", "198.18.0.0/15")
    assert [route.host for route in fetching.public_routes(url)] == ["198.18.0.7"]
