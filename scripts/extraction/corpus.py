"""The labelled pages, their split by site, and a label for each segment."""

import gzip
import json
import re
import subprocess
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Floats = NDArray[np.float64]
WORD = re.compile(r"\w+")
SNIPPET_WEIGHT = 0.12


@dataclass
class Page:
    benchmark: str
    row: Json
    file: Path
    site: str
    segments: list[Json] = field(default_factory=list)
    elements: list[tuple[int, int, list[str]]] = field(default_factory=list)
    labels: Floats = field(default_factory=lambda: np.zeros(0))
    # What a mistake on each segment costs; 0 where the truth says nothing.
    weights: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.site.encode()) % 10 < 3

    @property
    def is_article(self) -> bool:
        return self.row["page_type"] in ("article", "mixed")

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.site.encode()) // 10 % folds


def site_of(row: Json) -> str:
    """The name before the public suffix, so that a site's subdomains and countries stay together."""
    address = re.sub(r"^https?://web\.archive\.org/web/\w+/(?=http)", "", row["url"])
    parts = (urlsplit(address).hostname or row["id"]).split(".")[:-1] or [row["id"]]
    return parts[-2] if len(parts) > 1 and parts[-1] in {"co", "com", "org", "ac", "gov", "net"} else parts[-1]


def show(tool: Path, view: str, pages: Sequence[Page], models: Sequence[Path]) -> Iterator[bytes]:
    """Each page as the extractor sees it with the model beside it."""
    asks = "".join(json.dumps([view, str(p.file), str(m)]) + "\n" for p, m in zip(pages, models, strict=True))
    output, at = subprocess.check_output([tool], input=asks.encode()), 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        at = start + int(output[at:start])
        yield output[start:at]


def load(corpus: Path, tool: Path, scratch: Path) -> list[Page]:
    pages = []
    for truth in sorted(corpus.glob("*/truth.jsonl")):
        for row in map(json.loads, truth.read_bytes().splitlines()):
            file = scratch / f"{row['id']}.html"
            file.write_bytes(gzip.decompress((truth.parent / "pages" / f"{file.name}.gz").read_bytes()))
            pages.append(Page(truth.parent.name, row, file, site_of(row)))
    untrained = scratch / "untrained.json"
    untrained.write_text("{}")
    for page, seen in zip(pages, map(json.loads, show(tool, "segments", pages, [untrained] * len(pages)))):
        page.segments, page.elements = seen["segments"], [e for e in seen["elements"] if e[2]]
        (label_by_text if "text" in page.row["truth"] else label_by_snippets)(page)
    per_site = Counter(page.site for page in pages)
    for page in pages:
        page.weights /= per_site[page.site] ** 0.3
    return pages


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def runs(tokens: list[str], length: int) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[start:] for start in range(length))))


def label_by_text(page: Page) -> None:
    """A segment's label is the share of it that the true text has."""
    truth = page.row["truth"]["text"]
    wanted, texts = words(truth), [words(segment["text"]) for segment in page.segments]
    known = {length: Counter(runs(wanted, length)) for length in (1, 2, 3)}
    lines = {tuple(words(part)) for line in truth.splitlines() for part in [line, *re.split(r"[|:]| - ", line)]}
    labels = np.zeros(len(texts))
    for at, tokens in enumerate(texts):
        if tokens:
            own = runs(tokens, min(3, len(tokens)))
            labels[at] = sum(run in known[len(run)] for run in own) / len(own)
    labels = np.clip((labels - 0.25) / 0.55, 0, 1)
    # A few words turn up anywhere, so they count only as a line of their own or beside other content.
    sizes = np.array([len(tokens) for tokens in texts], dtype=float)
    is_line = np.array([tuple(tokens) in lines for tokens in texts], dtype=bool)
    anchors = labels * np.where(sizes > 7, 1.0, np.where(is_line, 0.3, 0.0))
    near = np.convolve(anchors, [0.2, 0.3, 0.6, 1, 0, 1, 0.6, 0.3, 0.2])[4:-4] if texts else anchors
    labels *= (sizes > 7) | (near >= np.where(is_line, 0.25, 1.0))
    # Of several copies, only as many count as the truth has: those with most content around them.
    used: Counter[tuple[str, ...]] = Counter()
    for at in np.argsort(-near, kind="stable"):
        if labels[at] > 0:
            own = runs(texts[at], min(3, len(texts[at])))
            allowed = sorted(known[len(run)][run] for run in own)[len(own) // 2]
            used[tuple(texts[at])] += 1
            labels[at] *= used[tuple(texts[at])] <= max(1, allowed)
    is_subheading = np.array([segment["heading"] > 1 for segment in page.segments], dtype=bool)
    page.labels = labels
    page.weights = np.minimum((sizes + 2 + 12 * is_subheading * labels) / (len(wanted) + 100), 0.25)
    # Where most of the truth is not in the markup, what is there would teach the wrong thing.
    page.weights *= min(1.0, float(labels @ sizes) / (0.6 * len(wanted) + 1)) ** 2
    # The truth of a long thread or manual often stops early.
    if page.row["page_type"] in ("forum", "documentation"):
        page.weights[(sizes > 20) & (labels < 0.5)] *= 0.4
    if page.row["metric"] == "shingles":
        page.weights *= 2


def label_by_snippets(page: Page) -> None:
    """Only the segments that hold a snippet are known, and the paragraphs between wanted ones."""
    texts = [" ".join(segment["text"].split()) for segment in page.segments]
    page.labels, page.weights = np.zeros(len(texts)), np.zeros(len(texts))
    sure = []
    for label, key in enumerate(("without", "with")):
        for snippet in (" ".join(snippet.split()) for snippet in page.row["truth"][key]):
            found = [at for at, text in enumerate(texts) if snippet in text]
            page.labels[found] = label
            page.weights[found] = SNIPPET_WEIGHT / max(1, len(found)) ** (1 + label)
            sure += found if label and len(found) == 1 else []
    between = [at for at in range(min(sure, default=0), max(sure, default=0)) if not page.weights[at]]
    paragraphs = [at for at in between if len(texts[at]) > 120]
    page.labels[paragraphs] = 1
    page.weights[paragraphs] = SNIPPET_WEIGHT / (len(paragraphs) + 3)


def subheadings(page: Page) -> set[tuple[str, ...]]:
    """The page's h2 to h6 that the true text has as lines."""
    lines = {tuple(words(line)) for line in page.row["truth"].get("text", "").splitlines()} - {()}
    return {tuple(words(segment["text"])) for segment in page.segments if segment["heading"] > 1} & lines
