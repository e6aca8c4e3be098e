import gzip
import hashlib
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from mfibench.datasets import CATALOGUE, Entry, UnavailableError, download, fetch

CONTENT = b"1 2 3\n2 3\n" * 500
PACKED = gzip.compress(CONTENT)


class Mirror(BaseHTTPRequestHandler):
    """The first folder of the path says how to behave."""

    def do_GET(self):
        kind = self.path.split("/")[1]
        self.server.asked.append(kind)
        first_time = self.server.asked.count(kind) == 1
        if kind == "missing" or (kind == "busy" and first_time):
            return self.send_error(404 if kind == "missing" else 503)
        if kind == "stalled":
            return time.sleep(0.3)
        bodies = {"wrong": b"4 5\n", "packed": PACKED, "torn": PACKED[:-12]}
        body = bodies.get(kind, CONTENT)
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:100] if kind == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MFIBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("MFIBENCH_MIRROR", raising=False)
    monkeypatch.setattr(download, "RETRY_PAUSES", (0,))
    return tmp_path / "cache"


@pytest.fixture
def mirrors(server, cache, monkeypatch):
    def offer(*kinds):
        addresses = tuple(f"{server.url}/{kind}/{{name}}.dat" for kind in kinds)
        entry = Entry(1000, 3, hashlib.sha256(CONTENT).hexdigest(), addresses, "")
        monkeypatch.setitem(CATALOGUE, "toy", entry)

    return offer


def test_bad_mirrors_are_passed_over_for_a_good_one(mirrors, server, cache):
    mirrors("missing", "cut", "wrong", "torn", "packed", "good")
    assert fetch("toy").read_bytes() == CONTENT
    assert server.asked == ["missing", "cut", "cut", "wrong", "torn", "packed"]
    assert [path.name for path in cache.iterdir()] == ["toy.dat"]


def test_a_busy_server_is_asked_again_and_the_cache_is_then_used(mirrors, server):
    mirrors("busy")
    assert fetch("toy") == fetch("TOY")
    assert server.asked == ["busy", "busy"]


def test_failure_leaves_no_file_and_says_where_to_put_one(mirrors, cache, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    mirrors("stalled", "cut", "wrong", "missing")
    with pytest.raises(UnavailableError, match=f"Put toy.dat or toy.dat.gz in {cache}"):
        fetch("toy")
    assert list(cache.iterdir()) == []
    (cache / "toy.dat.gz").write_bytes(PACKED)
    assert fetch("toy").read_bytes() == CONTENT


def test_a_damaged_cache_is_replaced(mirrors):
    mirrors("good")
    fetch("toy").write_bytes(CONTENT[:-4])
    assert fetch("toy").read_bytes() == CONTENT


@pytest.mark.parametrize("place", ["folder", "url"])
def test_the_users_mirror_comes_first(mirrors, server, tmp_path, monkeypatch, place):
    mirrors("wrong")
    (tmp_path / "toy.dat").write_bytes(CONTENT)
    monkeypatch.setenv(
        "MFIBENCH_MIRROR", f"{server.url}/good/" if place == "url" else str(tmp_path)
    )
    assert fetch("toy").read_bytes() == CONTENT
    assert "wrong" not in server.asked


@pytest.mark.parametrize("name", list(CATALOGUE)[1:])
def test_the_catalogues_checksums_are_right(name, shared, cache, monkeypatch):
    monkeypatch.setitem(CATALOGUE, name, CATALOGUE[name]._replace(mirrors=()))
    monkeypatch.setenv("MFIBENCH_MIRROR", str(shared / "data"))
    assert fetch(name).read_bytes().count(b"\n") == CATALOGUE[name].rows


def test_the_launcher_fetches_and_refuses_an_unknown_name(cache):
    launcher = [sys.executable, Path(__file__).parents[2] / "data_fetch.py"]
    done = subprocess.run([*launcher, "chess"], capture_output=True, text=True, check=True)
    assert Path(done.stdout.strip()).name == "chess.dat"
    done = subprocess.run([*launcher, "chess", "chest"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Unknown dataset 'chest'" in done.stderr
