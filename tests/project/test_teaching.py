"""Downloads, from a server on the loopback address."""

import hashlib
import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explorer import ExplorerError, open_corpus
from explorer.cli import main
from explorer.errors import Cancelled
from explorer.monitor import Monitor
from explorer.project import teaching
from tests.support import rows_of


@pytest.fixture
def served(tmp_path, monkeypatch, home):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("inaugural/1789-First.txt", "Fellow citizens.")
        archive.writestr("inaugural/README", "x" * 300_000)
    (root := tmp_path / "served").mkdir()
    (root / "inaugural.zip").write_bytes(data := packed.getvalue())
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)
    )
    address = f"http://127.0.0.1:{server.server_port}"
    (root / "index.xml").write_text(
        f'<nltk_data><packages><package id="inaugural" url="{address}/inaugural.zip" '
        f'size="{len(data)}" checksum="{hashlib.md5(data).hexdigest()}"/></packages></nltk_data>'
    )
    monkeypatch.setenv("CORPUS_EXPLORER_NLTK_INDEX", f"{address}/index.xml")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(teaching, "_data_folders", lambda: [teaching.downloads_folder()])
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield root
    server.shutdown()
    server.server_close()


def files_in(folder):
    return [path.name for path in folder.rglob("*") if path.is_file()]


def test_nothing_is_fetched_until_it_is_asked_for(served):
    with pytest.raises(ExplorerError, match="corpus-explorer download inaugural"):
        open_corpus("catalogue:inaugural")
    assert main(["download", "inaugural"]) == 0
    assert rows_of(open_corpus("catalogue:inaugural")) == [
        {"id": "1789-First", "text": "Fellow citizens.", "year": 1789, "president": "First"}
    ]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1] + b"!", "checksum"),
        (lambda data: data[:1000], "checksum"),
        (lambda data: data * 2, "larger"),
    ],
)
def test_a_damaged_download_is_discarded(served, home, damage, cause):
    (path := served / "inaugural.zip").write_bytes(damage(path.read_bytes()))
    with pytest.raises(ExplorerError, match=cause):
        teaching.obtain("inaugural", Monitor())
    assert files_in(home) == []


def test_progress_rises_and_cancel_leaves_nothing(served, home):
    fractions = []

    class CancelMidway(Monitor):
        def report(self, message, fraction):
            if message == "Downloading Inaugural addresses":
                fractions.append(fraction)
                if fraction > 0.5:
                    raise Cancelled

    with pytest.raises(Cancelled):
        teaching.obtain("inaugural", CancelMidway())
    assert 0 < fractions[0] < fractions[-1] < 1
    assert files_in(home) == []


def test_a_server_that_fails_gives_the_offline_remedy(served):
    (served / "index.xml").unlink()
    with pytest.raises(ExplorerError, match="use a pack"):
        teaching.obtain("inaugural", Monitor())


def test_a_pack_works_offline_and_is_checked(served, tmp_path):
    pack = tmp_path / "pack"
    assert main(["download", "inaugural", "--to", str(pack)]) == 0
    (served / "index.xml").unlink()
    assert teaching.installed("inaugural") is None
    assert teaching.add_pack(pack, Monitor()) == ["inaugural"]
    assert len(open_corpus("catalogue:inaugural")) == 1
    (pack / "corpora" / "inaugural.zip").write_bytes(b"cut short")
    with pytest.raises(ExplorerError, match="damaged"):
        teaching.add_pack(pack, Monitor())
