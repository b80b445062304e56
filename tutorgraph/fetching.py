"""Downloads within limits of size and time, that cannot be steered to a private address."""

import ipaddress
import mimetypes
import os
import socket
import ssl
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse
from pathlib import PurePosixPath
from typing import TypeVar
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import httpx

from tutorgraph.errors import ServiceError
from tutorgraph.sources.decoding import decode

T = TypeVar("T")
Check = Callable[[httpx.URL, float], None]

AGENT = "tutorgraph"
MAX_REDIRECTS = 10
PROXY_RANGE = ipaddress.ip_network("198.18.0.0/15")  # some proxies answer every look-up from it
NAT64 = ipaddress.ip_network("64:ff9b::/96")
SUFFIXES = {
    "application/xhtml+xml": ".html",
    "application/epub+zip": ".epub",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
    "text/markdown": ".md",
}
TEXT_SUFFIXES = (".html", ".htm", ".txt", ".md", ".csv", ".tsv", ".rst", ".tex", ".vtt", ".srt")
VAGUE_TYPES = ("", "text/plain", "application/json", "application/octet-stream", "binary/octet-stream")
NETWORK_ERRORS = (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError)


class Refused(ServiceError):
    """The address is not one that we read."""


class StatusError(ServiceError):
    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"HTTP {response.status_code} {response.reason_phrase}")
        self.status = response.status_code


@dataclass(frozen=True)
class Download:
    url: str  # after redirects
    data: bytes
    suffix: str


def fetch(
    url: str,
    *,
    allow_private: bool = False,
    max_bytes: int = 50_000_000,
    timeout: float = 30,
    check: Check | None = None,
) -> Download:
    """The document at an http(s) address. `timeout` covers all of it: look-ups, redirects and the body.

    `check` is given each address on the way, and the deadline. It may raise ServiceError.
    """
    deadline = time.monotonic() + timeout
    try:
        return within(timeout, lambda: follow(httpx.URL(url), allow_private, max_bytes, deadline, check))
    except (ServiceError, *NETWORK_ERRORS) as error:
        kind = Refused if isinstance(error, Refused) else ServiceError
        raise kind(f"{url} could not be fetched: {explain(error)}") from None


def follow(
    url: httpx.URL, allow_private: bool, max_bytes: int, deadline: float, check: Check | None = None
) -> Download:
    cookies = httpx.Cookies()
    for _ in range(MAX_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise Refused("only http and https addresses are read")
        routes = [url] if allow_private or is_listed(url.host, url.netloc.decode()) else public_routes(url)
        if check:
            check(url, deadline)
        named = httpx.Request("GET", url, cookies=cookies)  # cookies belong to the name, not to its IP number
        with new_client(deadline, proxy_for(url)) as client:
            response = connect(client, named, routes)
            if response.has_redirect_location:
                response.request = named
                cookies.extract_cookies(response)
                url = url.join(response.headers["location"])
                continue
            if not response.is_success:
                raise StatusError(response)
            data = read_body(response, max_bytes, deadline)
            suffix = suffix_of(url, response.headers.get("content-type", ""))
            charset = response.charset_encoding if suffix in TEXT_SUFFIXES and not data.isascii() else None
            if charset and (text := decode(data, charset)):
                data = text.encode("utf-8-sig")  # the mark outranks what the page says of itself, as the header does
            return Download(str(url), data, suffix)
    raise ServiceError(f"more than {MAX_REDIRECTS} redirects")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # Three kinds of IPv6 address carry an IPv4 one, which is where the packets end up.
        carried = ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried:
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_listed(*names: str) -> bool:
    listed = os.environ.get("TUTORGRAPH_PRIVATE_HOSTS", "").lower().replace(",", " ").split()
    return any(name in listed for name in names)


def public_routes(url: httpx.URL) -> list[httpx.URL]:
    """The address with each of its host's IP numbers, so that a second look-up cannot give another answer."""
    found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    addresses = [str(place[0]) for *_, place in found]
    for address in filterfalse(is_public, addresses):
        if ipaddress.ip_address(address) not in PROXY_RANGE:
            raise Refused(f"{url.host} is a private address (list it in TUTORGRAPH_PRIVATE_HOSTS to allow it)")
        if not is_listed(str(PROXY_RANGE)):
            raise Refused(
                f"{url.host} is in {PROXY_RANGE} (if that is your proxy's, list it in TUTORGRAPH_PRIVATE_HOSTS)"
            )
    # A proxy makes the connection itself, and needs the name to do so.
    return [url] if proxy_for(url) else [url.copy_with(host=address) for address in addresses]


def connect(client: httpx.Client, named: httpx.Request, routes: list[httpx.URL]) -> httpx.Response:
    tls = {"sni_hostname": named.url.raw_host.decode()}
    request = client.build_request("GET", routes[0], headers=named.headers, extensions=tls)
    try:
        return client.send(request, stream=True)
    except httpx.ConnectError:
        if len(routes) == 1:
            raise
        return connect(client, named, routes[1:])


def proxy_for(url: httpx.URL) -> str | None:
    proxies = getproxies()
    return None if proxy_bypass(url.host) else proxies.get(url.scheme) or proxies.get("all")


def new_client(deadline: float, proxy: str | None) -> httpx.Client:
    timeout = max(deadline - time.monotonic(), 0.01)
    # Some sites, such as Wikimedia's, turn away a program that gives no way to reach its operator.
    contact = quote(os.environ.get("TUTORGRAPH_CONTACT", "").strip(), safe="@:/+") or "research assistant"
    headers = {"User-Agent": f"{AGENT} ({contact})", "Accept-Encoding": "gzip"}
    try:
        return httpx.Client(headers=headers, timeout=timeout, verify=trusted_roots(), proxy=proxy, trust_env=False)
    except (ImportError, ValueError):
        raise ServiceError("the proxy cannot be used: give an http:// one, or install httpx[socks]") from None


@cache
def trusted_roots() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def read_body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    # Stacked or stronger compression could unpack one chunk to gigabytes before its size is seen.
    if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip", "deflate"):
        raise ServiceError("the reply is compressed in a way that was not asked for")
    declared = int(response.headers.get("content-length", "0"))
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if max(len(body), declared) > max_bytes:
            raise ServiceError(f"it is larger than {max_bytes / 1e6:g} MB")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def suffix_of(url: httpx.URL, content_type: str) -> str:
    kind = content_type.partition(";")[0].strip().lower()
    if kind in VAGUE_TYPES:
        named = PurePosixPath(url.path).suffix.lower()
        return named if named[1:].isalpha() else ".txt" if kind == "text/plain" else ""
    return SUFFIXES.get(kind) or mimetypes.guess_extension(kind) or ""


def within(seconds: float, work: Callable[[], T]) -> T:
    """Raises TimeoutError once the time is up. A socket's own timeout starts anew with every byte."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result.result(seconds)


def explain(error: Exception) -> str:
    if isinstance(error, TimeoutError | httpx.TimeoutException):
        return "it took too long"
    if isinstance(error, socket.gaierror):
        return "the host was not found (check the address and your connection)"
    return str(error) or type(error).__name__
