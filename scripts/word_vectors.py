"""Rebuilds src/language/data/vectors.bin (`pip install -r scripts/word_vectors.requirements.txt`).

Each word is put through a multilingual sentence model by itself. Its language's mean is taken off, and the rest is
reduced to 128 principal components of equal spread and to unit length. Each four components are then stored as the
number of the nearest of 256 centres (product quantisation).

The file is searched where it lies and never loaded. It holds, with numbers in little-endian order:

    u32                    the number of words
    i16[32][256][4]        the centres, times 32,768
    u8[words][32]          each word's centres
    u32[ceil(words / 16)]  where every sixteenth word starts in the text
    the text               the words in the order of their UTF-8 bytes, each ended by a line feed

Another table makes the vectors in stored reports meaningless: raise `EDITION` in src/language/meaning/table.rs with it.
"""

import struct
from collections import defaultdict
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray
from word_encoder import Matrix, encode

TARGET = Path(__file__).parents[1] / "src/language/data/vectors.bin"
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 128
PARTS = 32
CENTRES = 256
WORDS_PER_BLOCK = 16
TRAINING_WORDS = 30_000
TRAINING_ROUNDS = 12

# The words that each language offers, in thousands and commonest first, beyond those of the languages before it.
OFFERED = {"en": 48, "pt": 22, "de": 27, "es": 21, "fr": 19, "it": 11, "nl": 10, "ro": 10, "ru": 17, "zh": 11, "ja": 8}
# Past this place in its language, a word is left out if one of its inflections has nearly the same vector.
ALWAYS_KEPT = 2_000
SAME_MEANING = 0.75
# As `CLOSE` in src/language/meaning/spelling.rs.
SHORTEST_ROOT = 5
LONGEST_ENDING = 2

LONGEST_WORD = 24


def offer_words() -> dict[str, list[str]]:
    """Each language's words, folded as `Lexicon::fold` does."""
    taken: set[str] = set()
    offered: dict[str, list[str]] = {}
    for language, thousands in OFFERED.items():
        words = offered[language] = []
        for listed in wordfreq.iter_wordlist(language):
            word = listed.replace("ё", "е")
            if word not in taken and word.replace("'", "").isalpha() and len(word) <= LONGEST_WORD:
                taken.add(word)
                words.append(word)
            if len(words) == thousands * 1000:
                break
    return offered


def roots(word: str) -> list[str]:
    """The word with and without what may be an ending, longest first."""
    shortest = max(SHORTEST_ROOT, len(word) - LONGEST_ENDING)
    return [word[:end] for end in range(len(word), shortest - 1, -1)]


def choose(offered: dict[str, list[str]], vectors: dict[str, Matrix]) -> list[str]:
    """The words that need a row, because the inflection that the reader would fall back on means something else."""
    kept: set[str] = set()
    by_root: dict[str, list[str]] = defaultdict(list)

    def has_stand_in(word: str) -> bool:
        inflections = next((by_root[root] for root in roots(word) if root in by_root), None)
        if inflections is None:
            return False
        stand_in = min(inflections, key=lambda other: (len(other), other))
        return vectors[word] @ vectors[stand_in] >= SAME_MEANING

    # A word that is added can displace another's stand-in, so this repeats until none is added.
    count = -1
    while count != len(kept):
        count = len(kept)
        for words in offered.values():
            for place, word in enumerate(words):
                if word not in kept and (place < ALWAYS_KEPT or not has_stand_in(word)):
                    kept.add(word)
                    for root in roots(word):
                        by_root[root].append(word)
    return sorted(kept)


def unit(vectors: Matrix) -> Matrix:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def reduce(languages: list[Matrix]) -> Matrix:
    """Equal spread keeps a few directions, such as "a name that the model does not know", from ruling the rest."""
    centred = unit(np.concatenate([vectors - vectors.mean(axis=0) for vectors in languages]))
    variances, directions = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ (directions[:, -DIMENSIONS:] / np.sqrt(variances[-DIMENSIONS:])))


def nearest(points: Matrix, centres: Matrix) -> NDArray[np.uint8]:
    halves = (centres**2).sum(axis=1) / 2
    batches = np.array_split(points, len(points) // 1000)
    return np.concatenate([(batch @ centres.T - halves).argmax(axis=1) for batch in batches]).astype(np.uint8)


def find_centres(points: Matrix) -> Matrix:
    """K-means on a seeded sample."""
    sample = points[np.random.default_rng(0).permutation(len(points))[:TRAINING_WORDS]]
    centres = sample[:CENTRES].copy()
    for _ in range(TRAINING_ROUNDS):
        members = nearest(sample, centres)
        counts = np.bincount(members, minlength=CENTRES)
        sums = np.stack([np.bincount(members, column, CENTRES) for column in sample.T], axis=1)
        centres[counts > 0] = sums[counts > 0] / counts[counts > 0, None]
    return centres


def pack(words: list[str], vectors: Matrix) -> bytes:
    parts = np.split(vectors, PARTS, axis=1)
    centres = [find_centres(part) for part in parts]
    codes = np.stack([nearest(part, found) for part, found in zip(parts, centres)], axis=1)
    lines = [f"{word}\n".encode() for word in words]
    starts = np.cumsum([0, *map(len, lines[:-1])])[::WORDS_PER_BLOCK]
    rounded = np.round(np.array(centres) * 32768).astype("<i2")
    numbers = [struct.pack("<I", len(words)), rounded.tobytes(), codes.tobytes(), starts.astype("<u4").tobytes()]
    return b"".join(numbers + lines)


def main() -> None:
    offered = offer_words()
    reduced = reduce([encode(MODEL, words) for words in offered.values()])
    vectors = dict(zip((word for words in offered.values() for word in words), reduced))
    chosen = choose(offered, vectors)
    TARGET.write_bytes(pack(chosen, np.array([vectors[word] for word in chosen])))


if __name__ == "__main__":
    main()
