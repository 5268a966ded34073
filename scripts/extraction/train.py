#!/usr/bin/env python3
"""Trains the main-content model, or measures it on sites that it has not seen. See docs/extraction.md."""

import argparse
import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

import metrics
from corpus import Floats, Json, Page, load, show

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "src/extract/select/model.json"
FOLDS = 4
BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 24,
    "min_data_in_leaf": 40,
    "lambda_l2": 50,
    "feature_fraction": 0.18,
    "extra_trees": True,
    "max_bin": 63,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
# Lighter segments are sampled up to this weight, which saves most of the time.
LEAST_WEIGHT = 0.007


@dataclass
class Lesson:
    """What one forest learns from each segment of a page, and how much that counts."""

    trees: int
    labels: Callable[[Page], Floats]
    weights: Callable[[Page], Floats]
    boosting: Json


def genre_weights(page: Page) -> Floats:
    content = page.labels * page.weights
    return content / (content.sum() + 1e-9) * (0.2 if page.is_article else 0.4)


FIRST = {"first": Lesson(120, lambda p: p.labels, lambda p: p.weights * 0.7, {"learning_rate": 0.1})}
LATER = {
    "genre": Lesson(
        70,
        lambda p: np.full(len(p.labels), float(p.is_article)),
        genre_weights,
        {"num_leaves": 12, "min_data_in_leaf": 150, "learning_rate": 0.12},
    ),
    "article": Lesson(170, lambda p: p.labels, lambda p: p.weights * (1 if p.is_article else 0.03), {}),
    "other": Lesson(150, lambda p: p.labels, lambda p: p.weights * (0.3 if p.is_article else 1), {}),
}

Bytes = NDArray[np.uint8]
Sightings = Callable[[Page], Iterator[tuple[list[str], float]]]


def names_seen(page: Page) -> Iterator[tuple[list[str], float]]:
    known, content = (np.concatenate([[0], np.cumsum(w)]) for w in (page.weights, page.weights * page.labels))
    for start, end, names in page.elements:
        if (weight := known[end] - known[start]) > 1e-9:
            yield names, float((content[end] - content[start]) / weight)


def words_seen(page: Page) -> Iterator[tuple[list[str], float]]:
    for segment, label, weight in zip(page.segments, page.labels.tolist(), page.weights.tolist()):
        if weight:
            yield segment["words"], label


def site_means(pages: Sequence[Page], seen: Sightings) -> dict[str, dict[str, float]]:
    """For each site and word, how often the word goes with content. A site has one vote, however large it is."""
    labels: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for found, label in seen(page):
            for word in found:
                labels[page.site][word].append(label)
    return {site: {word: sum(all) / len(all) for word, all in found.items()} for site, found in labels.items()}


def lexicon(means: dict[str, dict[str, float]], sites: set[str], least_sites: int) -> dict[str, int]:
    votes = defaultdict(list)
    for site in sorted(sites):
        for word, mean in means.get(site, {}).items():
            votes[word].append(mean)
    common = sorted((word, all) for word, all in votes.items() if len(all) >= least_sites)
    return {word: 1 + round(254 * (sum(all) + 2) / (len(all) + 4)) for word, all in common}


def compact(tree: Json) -> Json:
    """A LightGBM tree as its splits in the order in which they were made."""
    splits, leaves, pending = {}, {}, [(tree["tree_structure"], 0)]
    while pending:
        node, leaf = pending.pop()
        if "split_index" in node:
            splits[node["split_index"]] = [leaf, node["split_feature"], math.floor(node["threshold"])]
            pending += [(node["left_child"], leaf), (node["right_child"], node["split_index"] + 1)]
        else:
            leaves[leaf] = round(1000 * node["leaf_value"])
    return {"splits": [splits[at] for at in sorted(splits)], "leaves": [leaves[at] for at in sorted(leaves)]}


def save(model: Json, path: Path) -> Path:
    text = json.dumps(model, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text.replace('{"splits"', '\n{"splits"') + "\n", encoding="utf-8")
    return path


def forests(lesson: Lesson, tables: Sequence[tuple[Page, Bytes]], left_outs: Sequence[int]) -> Iterator[list[Json]]:
    """A forest for each fold that is left out."""
    random, boosting = np.random.default_rng(0), BOOSTING | lesson.boosting
    parts = []
    for page, table in tables:
        weights = lesson.weights(page) / LEAST_WEIGHT
        at = np.flatnonzero(random.random(len(weights)) < weights)
        parts.append(
            (table[at], lesson.labels(page)[at], np.maximum(weights[at], 1), np.full(len(at), page.fold(FOLDS)))
        )
    rows, labels, weights, folds = map(np.concatenate, zip(*parts))
    data = lightgbm.Dataset(rows.astype(np.float32), labels, weight=weights, params=boosting)
    for left_out in left_outs:
        booster = lightgbm.train(boosting, data.subset(np.flatnonzero(folds != left_out).tolist()), lesson.trees)
        yield [compact(tree) for tree in booster.dump_model()["tree_info"]]


def train(pages: Sequence[Page], tool: Path, scratch: Path, by_fold: bool) -> list[Json]:
    """A model for each fold that has not seen that fold, or one model of all the pages.

    Each part learns from what the parts before it say about sites that they have not seen, as it will be used.
    """
    folds = [page.fold(FOLDS) for page in pages]
    names, words = site_means(pages, names_seen), site_means(pages, words_seen)
    models: list[Json] = []
    for left_out in range(FOLDS + (not by_fold)):
        sites = {page.site for page, fold in zip(pages, folds) if fold != left_out}
        models.append({"names": lexicon(names, sites, 5), "words": lexicon(words, sites, 10)})
    for lessons in (FIRST, LATER):
        files = [save(model, scratch / f"fold{fold}.json") for fold, model in enumerate(models)]
        seen = zip(pages, show(tool, "columns", pages, [files[fold] for fold in folds]))
        tables = [
            (page, np.frombuffer(table, np.uint8).reshape(-1, len(page.labels)).T) for page, table in seen if table
        ]
        left_outs = range(len(models)) if by_fold or lessons is FIRST else [FOLDS]
        for name, lesson in lessons.items():
            for left_out, forest in zip(left_outs, forests(lesson, tables, left_outs)):
                models[left_out][name] = forest
    return models if by_fold else models[-1:]


def measure(pages: Sequence[Page], models: Sequence[Json], tool: Path, scratch: Path) -> metrics.Results:
    files = [save(model, scratch / f"fold{fold}.json") for fold, model in enumerate(models)]
    seen = show(tool, "extracted", pages, [files[page.fold(len(files))] for page in pages])
    return list(zip(pages, map(json.loads, seen)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds BENCHMARK/truth.jsonl and BENCHMARK/pages/ID.html.gz")
    parser.add_argument("--tool", type=Path, default=ROOT / "target/release/examples/extraction-pages")
    parser.add_argument("--measure", choices=["tuning", "held-out", "all"], help="print figures, and write no model")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        pages = load(args.corpus, args.tool, scratch)
        if not pages:
            parser.error(f"there is no */truth.jsonl under {args.corpus}")
        tuning, held_out = [p for p in pages if not p.held_out], [p for p in pages if p.held_out]
        taught = tuning if args.measure in ("tuning", "held-out") else pages
        models = train(taught, args.tool, scratch, by_fold=args.measure in ("tuning", "all"))
        if args.measure:
            metrics.report(measure(held_out if args.measure == "held-out" else taught, models, args.tool, scratch))
        else:
            print(f"wrote {save(models[0], SHIPPED)}")


if __name__ == "__main__":
    main()
