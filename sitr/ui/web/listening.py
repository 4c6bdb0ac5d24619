"""Where the server listens. Beyond this machine, only for named accounts and only over TLS."""

import os
import socket
import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from sitr.errors import InputError

LOOPBACK = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1"}
_USUAL_PORT = 7860


@dataclass(frozen=True)
class Site:
    host: str = "127.0.0.1"
    port: int | None = None
    # The https address that other machines use, directly or through a proxy.
    url: str | None = None
    certificate: Path | None = None
    # None if the certificate's file holds its key too.
    tls_key: Path | None = None

    @property
    def scheme(self) -> str:
        return "https" if self.certificate else "http"

    def check(self, has_accounts: bool) -> None:
        if self.host not in LOOPBACK and not (has_accounts and self.url and self.certificate):
            raise InputError(
                f"Sitr serves only this machine, and {self.host} could be reached from others. "
                "Use --host 127.0.0.1, with an SSH tunnel if you are elsewhere. To share it, add "
                "accounts with `sitr accounts add`, and give --url and --certificate."
            )
        if self.url and not _is_site_address(self.url):
            raise InputError("Give --url as https://NAME or https://NAME:PORT, with no path.")
        if self.tls_key and not self.certificate:
            raise InputError("--tls-key needs --certificate.")
        if self.certificate:
            try:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(self.certificate, self.tls_key, password="")
            except OSError as error:
                raise InputError(
                    f"Cannot use the certificate {self.certificate}: {error.strerror}. "
                    "Give it and its key as PEM files, without a passphrase."
                ) from error

    def listen(self) -> socket.socket:
        return _listen(LOOPBACK.get(self.host, self.host), self.port)

    def address(self, port: int) -> str:
        host = "[::1]" if self.host == "::1" else self.host
        return self.url.rstrip("/") if self.url else f"{self.scheme}://{host}:{port}"

    def scheme_for(self, host_header: str) -> str | None:
        """None for a name that is not ours, as when another site's name is pointed at us."""
        try:
            name = urlsplit(f"//{host_header}").hostname
        except ValueError:
            return None
        if self.url and name == urlsplit(self.url).hostname:
            return "https"
        # On any port, since an SSH tunnel may change it.
        return self.scheme if name in LOOPBACK else None


def _is_site_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return bool(parts.hostname) and url.rstrip("/") == f"https://{parts.netloc}"


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, _USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(
            f"Cannot listen on port {port} of {host}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port or --host."
        ) from error
