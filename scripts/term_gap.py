"""Measures how well a report's terms foretell a page that the report has not seen.

    python3 scripts/term_gap.py BINARY FOLDER [TOPIC…]

FOLDER holds a folder for each topic, with `reference.json` (`keyword`, and `urls` that start with http://) and
the pages as `01.html.gz`, `02.html.gz` and so on. They are served on loopback.

Each page is left out in turn, and `analyze` makes 50 terms from the rest of its topic. `found` is the share of them
in that page, `off-topic` their mean share in the pages of all other topics, and the gap is the difference.

Terms are looked for without the product's extraction or stemmer, so that neither can flatter the figure. A page's
text is all that is outside its menus, headers, footers, sidebars and scripts. A term is in it if its words, or those
of a listed variant, stand there in a row, whatever their case, hyphens and plural endings.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

SKIPPED = {"head", "script", "style", "noscript", "template", "svg", "nav", "header", "footer", "aside"}
# A shorter page is a stub or a shell. It helps to make terms, but none are looked for in it.
FEWEST_WORDS = 200
# A shorter list counts as if the missing terms were never found, so that leaving terms out cannot raise the figure.
TERMS = 50


class VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.skipping: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in SKIPPED:
            self.skipping.append(tag)
        elif tag in ("body", "main"):
            self.skipping.clear()

    def handle_endtag(self, tag: str) -> None:
        if tag in self.skipping:
            self.skipping.remove(tag)

    def handle_data(self, data: str) -> None:
        if not self.skipping:
            self.pieces.append(data)


def plain(text: str) -> str:
    """Lower-case words without plural endings, with a space on both sides of each."""
    words = re.findall(r"\w+", text.lower())
    singular = (re.sub(r"(?<=\w{3})(ies|es|s|e|y)$", "", word) for word in words)
    return f" {' '.join(singular)} "


@dataclass(frozen=True, eq=False)
class Page:
    url: str
    html: bytes
    text: str

    @staticmethod
    def read(url: str, file: Path) -> "Page":
        html = gzip.decompress(file.read_bytes())
        parser = VisibleText()
        parser.feed(html.decode(errors="replace"))
        return Page(url, html, plain(" ".join(parser.pieces)))

    @cache
    def has(self, spelling: str) -> bool:
        return spelling in self.text

    def is_long_enough(self) -> bool:
        return self.text.count(" ") > FEWEST_WORDS

    def share_of(self, terms: list[list[str]]) -> float:
        found = sum(any(map(self.has, spellings)) for spellings in terms)
        return found / TERMS


@dataclass
class Topic:
    name: str
    keyword: str
    pages: list[Page]

    @staticmethod
    def read(folder: Path) -> "Topic":
        reference = json.loads((folder / "reference.json").read_text())
        pages = [Page.read(url, folder / f"{rank:02}.html.gz") for rank, url in enumerate(reference["urls"], 1)]
        return Topic(folder.name, reference["keyword"], pages)


def serve(topics: list[Topic]) -> int:
    """Starts a server for every page, and gives its port."""
    bodies = {page.url: page.html for topic in topics for page in topic.pages}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = bodies.get(f"http://{self.headers['Host']}{self.path}", b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]


def configure(work: Path, port: int, topics: list[Topic]) -> None:
    """Sends the binary to the local server for every host."""
    endings = {(urlsplit(page.url).hostname or "").rsplit(".", 1)[-1] for topic in topics for page in topic.pages}
    hosts = ", ".join(f'{ending} = "127.0.0.1:{port}"' for ending in sorted(endings))
    network = f'[network]\nallow = ["127.0.0.1"]\nhosts = {{ {hosts} }}\n'
    (work / "wellread.toml").write_text(f"[browser]\nenabled = false\n{network}")


def terms_without(left_out: Page, topic: Topic, binary: Path, work: Path) -> list[list[str]]:
    """The spellings of each term that the topic's other pages give."""
    urls = [page.url for page in topic.pages if page is not left_out]
    command = [str(binary), "analyze", topic.keyword, *urls, "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=work, stdout=subprocess.PIPE, check=True).stdout)
    return [[plain(text) for text in [term["term"], *term["variants"]]] for term in report["terms"]]


def measure(topic: Topic, topics: list[Topic], binary: Path, work: Path) -> list[float]:
    """The means of the share found, the share off-topic and the number of terms."""
    controls = [page for other in topics if other is not topic for page in other.pages if page.is_long_enough()]
    rows = []
    for page in filter(Page.is_long_enough, topic.pages):
        terms = terms_without(page, topic, binary, work)
        rows.append((page.share_of(terms), mean(control.share_of(terms) for control in controls), len(terms)))
    return [mean(column) for column in zip(*rows)]


def show(name: str, found: float, off_topic: float, terms: float) -> None:
    print(f"{name:36} gap {found - off_topic:.3f}  found {found:.3f}  off-topic {off_topic:.3f}  terms {terms:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("topics", nargs="*", help="the topics to measure; all of them serve as controls")
    arguments = parser.parse_args()
    topics = [Topic.read(file.parent) for file in sorted(arguments.folder.glob("*/reference.json"))]
    chosen = [topic for topic in topics if not arguments.topics or topic.name in arguments.topics]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = Path(folder)
        configure(work, serve(topics), topics)
        rows = list(pool.map(lambda topic: measure(topic, topics, arguments.binary.resolve(), work), chosen))
    for topic, row in zip(chosen, rows):
        show(topic.name, *row)
    show("mean", *(mean(column) for column in zip(*rows)))


if __name__ == "__main__":
    main()
