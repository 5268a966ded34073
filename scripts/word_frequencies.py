"""Rebuilds src/language/data/frequencies.bin from the `wordfreq` package (`pip install wordfreq==3.1.1`).

The file is a sorted array of five-byte records, so that it is searched where it lies and never loaded:
the 32-bit FNV-1a hash of "CODE:word", big-endian, then the word's Zipf frequency times 25.
"""

import math
import struct
from pathlib import Path

import wordfreq

TARGET = Path(__file__).parents[1] / "src/language/data/frequencies.bin"
# Words kept per language. Inflected and compounding languages need more for the same share of running text.
FULL = {"en": 28, "pt": 28, "es": 28, "fr": 28, "it": 28, "nl": 28, "de": 36, "ro": 36, "ru": 50, "zh": 24, "ja": 24}
BRIEF = 5
# wordfreq's codes where they are not the two letters that pages and users give.
CODES = {"fil": "tl", "nb": "no", "sh": "hr"}


def fnv(text: str) -> int:
    value = 0x811C9DC5
    for byte in text.encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return value


def main() -> None:
    records: dict[int, int] = {}
    for language in sorted(wordfreq.available_languages()):
        frequencies = wordfreq.get_frequency_dict(language)
        words = [word for word in frequencies if any(letter.isalpha() for letter in word)]
        for word in words[: FULL.get(language, BRIEF) * 1000]:
            key = fnv(f"{CODES.get(language, language)}:{word}")
            records[key] = max(records.get(key, 0), round((math.log10(frequencies[word]) + 9) * 25))
    TARGET.write_bytes(b"".join(struct.pack(">IB", *record) for record in sorted(records.items())))


if __name__ == "__main__":
    main()
