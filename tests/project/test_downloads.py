"""Whom a download trusts, against a TLS server on the loopback address."""

import shutil
import ssl
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explorer import ExplorerError
from explorer.monitor import Monitor
from explorer.project.downloads import chunks

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("openssl"),
    reason="only on Linux is the system's store a file that a test can replace",
)


@pytest.fixture
def port(tmp_path, monkeypatch):
    """Python's own OpenSSL has no certificates, as in python.org's build for macOS."""
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    subprocess.run(
        [*making.split(), "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    (tmp_path / "a.txt").write_text("Fellow citizens.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
            monkeypatch.setenv(name, str(tmp_path / "missing"))
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_port
        server.shutdown()


@pytest.fixture
def in_system_store(tmp_path, monkeypatch):
    store = [str(tmp_path / "certificate.pem")]
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", store)


def fetched(host, port):
    return b"".join(chunks(f"https://{host}:{port}/a.txt", "The text", 100, Monitor()))


def test_the_systems_store_is_trusted_and_ssl_is_left_as_it_was(port, in_system_store):
    assert fetched("127.0.0.1", port) == b"Fellow citizens."
    assert ssl.SSLContext.__module__ == "ssl"


def test_a_file_of_certificates_can_be_named(port, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    assert fetched("127.0.0.1", port) == b"Fellow citizens."


def test_an_unknown_certificate_is_refused(port):
    with pytest.raises(ExplorerError, match="certificate verify failed"):
        fetched("127.0.0.1", port)


def test_a_certificate_for_another_name_is_refused(port, in_system_store):
    with pytest.raises(ExplorerError, match="mismatch"):
        fetched("localhost", port)
