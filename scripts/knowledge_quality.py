#!/usr/bin/env python3
"""Reads a folder of HTML, served on loopback, to the `pro` plan's limit, and scores search on labelled questions.

    scripts/knowledge_quality.py BINARY /usr/share/doc/postgresql-doc-15/html

It uses the default embedding model. With --keep, a later run reuses the pages and their vectors.
"""

import argparse
import functools
import http.server
import json
import resource
import socket
import subprocess
import tempfile
import threading
import time
import urllib.request
from pathlib import Path
from typing import Any, NamedTuple

QUESTIONS = Path(__file__).parent.parent / "benches/data/knowledge-questions.tsv"
PAUSE = 0.3
SETTINGS = "[network]\nallow = ['127.0.0.1']\nports = [{port}]\n[service]\nrequests_per_minute = 100000\n"


class Question(NamedTuple):
    language: str
    pages: str
    text: str


class Site(http.server.SimpleHTTPRequestHandler):
    times: list[float] = []

    def do_GET(self) -> None:
        self.times.append(time.monotonic())
        super().do_GET()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def crawl(binary: Path, html: Path, folder: Path) -> None:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Site, directory=str(html)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (folder / "wellread.toml").write_text(SETTINGS.format(port=server.server_port))
    run = functools.partial(subprocess.check_output, cwd=folder, text=True)
    key = run([binary, "customer", "add", "reader", "--plan", "pro"]).strip()
    started = time.monotonic()
    print(run([binary, "crawl", f"http://127.0.0.1:{server.server_port}/", "--assistant", "docs", "--customer", "reader"]))
    (folder / "key").write_text(key)
    reading, pauses = Site.times[-1] - Site.times[0], PAUSE * (len(Site.times) - 1)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{len(Site.times)} requests in {reading:.1f} s, {reading / pauses:.2f} times their pauses")
    print(f"embedded after {time.monotonic() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss >> 10} MB")


def is_found(question: Question, by: str, port: int, key: str) -> bool:
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/v1/assistants/docs/search",
        json.dumps({"query": question.text, "limit": 5, "by": by}).encode(),
        {"Authorization": f"Bearer {key}", "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request) as reply:
        found = json.load(reply)
    assert not found["warning"], found["warning"]
    return any(Path(hit["url"]).stem in question.pages.split() for hit in found["hits"])


def score(binary: Path, folder: Path, questions: list[Question]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    service = subprocess.Popen([binary, "serve", "--listen", f"127.0.0.1:{port}"], cwd=folder, stderr=subprocess.DEVNULL)
    try:
        while service.poll() is None and not is_listening(port):
            time.sleep(0.1)
        for by in ("keywords", "vectors", "both"):
            missed = [question for question in questions if not is_found(question, by, port, (folder / "key").read_text())]
            english = sum(question.language == "en" for question in missed)
            print(f"{by}: {len(questions) - len(missed)} of {len(questions)}; missed {english} in English, {len(missed) - english} in others")
        for question in missed:
            print(f"  missed: {question.text}")
    finally:
        service.terminate()
        service.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("html", type=Path)
    parser.add_argument("--questions", type=Path, default=QUESTIONS)
    parser.add_argument("--keep", type=Path, help="a folder for the database")
    options = parser.parse_args()
    lines = options.questions.read_text(encoding="utf-8").splitlines()
    questions = [Question(*line.split("\t")) for line in lines if not line.startswith("#")]
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        if not (folder / "key").exists():
            crawl(options.binary.resolve(), options.html, folder)
        score(options.binary.resolve(), folder, questions)


if __name__ == "__main__":
    main()
