"""Rebuilds src/language/data/web/: the share of ordinary web pages that use each common word and pair.

    python3 scripts/web_shares.py BINARY CORPORA [TOPICS]

CORPORA holds a folder for each corpus, with `truth.jsonl` (`id`, `url`, `lang`) and `pages/ID.html.gz`. One page of
each site counts. The sites of TOPICS, a folder as term_gap.py takes it, are left out, so that it stays a test.
"""

import argparse
import gzip
import json
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import urlsplit

TARGET = Path(__file__).parents[1] / "src/language/data/web"
# The languages in which the corpora have over a hundred sites.
LANGUAGES = ["en", "de"]
FEWEST_WORDS = 200
LEAST_PERCENT = 3
SHORTEST_WORD = 3


def site_of(url: str) -> str:
    return (urlsplit(url.strip()).hostname or "").removeprefix("www.")


def main_texts(binary: Path, pages: list[Path]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, page.stem) for page in pages]
        for page, file in zip(pages, files):
            file.write_bytes(gzip.decompress(page.read_bytes()))
        done = subprocess.run([binary, "extract", *files, "--format", "json"], stdout=subprocess.PIPE, text=True)
    return [json.loads(line).get("text") or "" for line in done.stdout.split("\n") if line]


def singular(phrase: str) -> str:
    return re.sub(r"(?<=\w{3})(ies|es|s|e|y)$", "", phrase)


def percentages(texts: list[str]) -> dict[str, int]:
    """A phrase's singular and plural count together, and both are listed."""
    pages: Counter[str] = Counter()
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        words = re.findall(r"\w+|[^\w\s]", text.lower())
        is_word = [word.isalpha() and len(word) >= SHORTEST_WORD for word in words]
        phrases = {word for word, fits in zip(words, is_word) if fits}
        phrases |= {f"{words[at]} {words[at + 1]}" for at in range(len(words) - 1) if is_word[at] and is_word[at + 1]}
        pages.update({singular(phrase) for phrase in phrases})
        for phrase in phrases:
            spellings[singular(phrase)][phrase] += 1
    shares = {key: round(100 * count / len(texts)) for key, count in pages.items()}
    return {
        phrase: share
        for key, share in shares.items()
        if share >= LEAST_PERCENT
        for phrase, count in spellings[key].items()
        if count > 1
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("topics", type=Path, nargs="?")
    arguments = parser.parse_args()
    references = arguments.topics.glob("*/reference.json") if arguments.topics else []
    test_sites = {site_of(url) for file in references for url in json.loads(file.read_text())["urls"]}
    for language in LANGUAGES:
        by_site: dict[str, Path] = {}
        for truth in sorted(arguments.corpora.glob("*/truth.jsonl")):
            for row in map(json.loads, truth.open()):
                if row.get("lang") == language and site_of(row["url"]) not in test_sites:
                    by_site.setdefault(site_of(row["url"]), truth.parent / f"pages/{row['id']}.html.gz")
        texts = main_texts(arguments.binary, list(by_site.values()))
        texts = [text for text in texts if len(text.split()) >= FEWEST_WORDS]
        lines = [f"{phrase}\t{share}\n" for phrase, share in sorted(percentages(texts).items())]
        TARGET.mkdir(exist_ok=True)
        (TARGET / f"{language}.tsv").write_text("".join(lines))
        print(f"{language}: {len(lines)} phrases from {len(texts)} sites")


if __name__ == "__main__":
    main()
