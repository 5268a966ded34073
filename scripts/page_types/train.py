#!/usr/bin/env python3
"""Learns the weights that tell a page's genre, and measures them on sites that they have not seen.

The folder has `truth.jsonl`, whose lines give `id`, `url` and `page_type`, and `pages/ID.html.gz`.
It needs numpy. See docs/report.md.
"""

import argparse
import gzip
import json
import shlex
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Floats = NDArray[np.float64]
Labels = NDArray[np.int64]

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "src/report/pages/kind/weights.json"
LESSONS = "cargo run --quiet --release --example page-type-lessons"
# The benchmark's names for the genres, in the order of `GENRES` in weights.rs.
GENRES = ["article", "collection", "documentation", "forum", "listing", "product", "service"]
FOLDS = 10
# The cross-validation is repeated with other folds, since one draw moves it by a point or two.
DRAWS = 5
STEPS = 300
STEP_SIZE = 0.3
MOMENTUM = 0.9
# How hard each weight is pulled towards zero.
SHRINKAGE = 0.02
# What a page of `--articles` counts for. Some of them are not articles.
ARTICLE_IMPORTANCE = 0.15


@dataclass
class Pages:
    """One row for each page."""

    names: list[str]
    features: Floats
    hints: Floats
    labels: Labels
    sites: list[str]
    # False for the pages of `--articles`, which teach but are not measured.
    is_labelled: NDArray[np.bool_]


def lessons_of(folder: Path, command: str) -> list[Json]:
    """What the report sees of each page, with the page's label."""
    truths = [json.loads(line) for line in (folder / "truth.jsonl").read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as unpacked:
        requests = []
        for truth in truths:
            file = Path(unpacked, truth["id"])
            file.write_bytes(gzip.decompress((folder / "pages" / f"{truth['id']}.html.gz").read_bytes()))
            address = truth["url"] if "://" in (truth["url"] or "") else f"https://{truth['id']}.invalid/page"
            requests.append(json.dumps([address, str(file)]))
        done = subprocess.run(shlex.split(command), input="\n".join(requests), stdout=subprocess.PIPE, text=True, check=True)
    lessons = [json.loads(line) for line in done.stdout.splitlines()]
    return [lesson | {"label": truth["page_type"]} for lesson, truth in zip(lessons, truths) if lesson]


def load(folder: Path, articles: list[Path], command: str) -> Pages:
    labelled = lessons_of(folder, command)
    lessons = labelled + [lesson | {"label": "article"} for other in articles for lesson in lessons_of(other, command)]
    rows = [dict(lesson["features"]) for lesson in lessons]
    names = sorted({name for row in rows for name in row})
    return Pages(
        names=names,
        features=np.array([[row.get(name, 0.0) for name in names] for row in rows]),
        hints=np.array([lesson["hints"] for lesson in lessons]),
        labels=np.array([GENRES.index(lesson["label"]) for lesson in lessons]),
        sites=[lesson["site"] for lesson in lessons],
        is_labelled=np.arange(len(lessons)) < len(labelled),
    )


def fit(pages: Pages, rows: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Multinomial logistic regression on these rows: the weights and the bias, for features as they are given."""
    features = pages.features[rows]
    importance = np.where(pages.is_labelled[rows], 1.0, ARTICLE_IMPORTANCE)[:, None]
    mean = features.mean(axis=0)
    spread = np.maximum(features.std(axis=0), 0.1)
    scaled = np.column_stack([(features - mean) / spread, np.ones(len(features))])
    wanted = np.eye(len(GENRES))[pages.labels[rows]]
    weights = np.zeros((scaled.shape[1], len(GENRES)))
    velocity = np.zeros_like(weights)
    for _ in range(STEPS):
        odds = scaled @ weights
        chances = np.exp(odds - odds.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        slope = scaled.T @ (importance * (chances - wanted)) / importance.sum()
        slope[:-1] += SHRINKAGE * weights[:-1]
        velocity = MOMENTUM * velocity - STEP_SIZE * slope
        weights += velocity
    unscaled = weights[:-1] / spread[:, None]
    return unscaled, weights[-1] - mean @ unscaled


def cross_validate(pages: Pages, draw: int) -> Labels:
    """Each page's genre, by weights that were learned without its site."""
    folds = np.array([zlib.crc32(f"{site * (draw + 1)}".encode()) % FOLDS for site in pages.sites])
    guesses = np.zeros_like(pages.labels)
    for fold in range(FOLDS):
        held = folds == fold
        weights, bias = fit(pages, ~held)
        guesses[held] = (pages.features[held] @ weights + bias + pages.hints[held]).argmax(axis=1)
    return guesses


def write(pages: Pages) -> None:
    weights, bias = fit(pages, np.full(len(pages.labels), True))
    rows = ",\n".join(f'    "{name}": {row.round(3).tolist()}' for name, row in zip(pages.names, weights))
    SHIPPED.write_text(f'{{\n  "bias": {bias.round(3).tolist()},\n  "features": {{\n{rows}\n  }}\n}}\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--articles", type=Path, nargs="*", default=[], help="folders of mostly articles, in other languages too")
    parser.add_argument("--write", action="store_true", help="replace the built-in weights")
    parser.add_argument("--lessons", default=LESSONS, help="the command that runs lessons.rs")
    args = parser.parse_args()
    pages = load(args.folder, args.articles, args.lessons)
    right = np.array([cross_validate(pages, draw) == pages.labels for draw in range(DRAWS)])
    if args.articles:
        print(f"{'--articles':14} {right[:, ~pages.is_labelled].mean():.2f}")
    right = right[:, pages.is_labelled]
    for label, genre in enumerate(GENRES):
        print(f"{genre:14} {right[:, pages.labels[pages.is_labelled] == label].mean():.2f}")
    print(f"{'all':14} {right.mean():.3f} ({right.mean(axis=1).min():.3f} to {right.mean(axis=1).max():.3f})")
    if args.write:
        write(pages)


if __name__ == "__main__":
    main()
