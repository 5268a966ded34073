"""Each benchmark's own F1, and the share of real subheadings kept."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from corpus import WORD, Json, Page, runs, subheadings, words

Results = Sequence[tuple[Page, Json]]


def harmonic(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def overlap(page: Page, text: str) -> tuple[int, int, int]:
    """How much is right, how much was extracted and how much is wanted, in the benchmark's own units."""
    truth = page.row["truth"]
    if page.row["metric"] == "snippets":
        flat = " ".join(text.split())
        right, wrong = (sum(" ".join(s.split()) in flat for s in truth[key]) for key in ("with", "without"))
        return right, right + wrong, len(truth["with"])
    by_words = page.row["metric"] == "words"
    got, wanted = (Counter(runs(words(t), 1) if by_words else runs(WORD.findall(t), 4)) for t in (text, truth["text"]))
    return (got & wanted).total(), got.total(), wanted.total()


def f1(results: Results) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    counts = [overlap(page, result["text"]) for page, result in results]
    metric = results[0][0].row["metric"]
    if metric == "words":
        pairs = [(right / max(1, got), right / max(1, wanted)) for right, got, wanted in counts]
        return fmean(p for p, _ in pairs), fmean(r for _, r in pairs), fmean(harmonic(*pair) for pair in pairs)
    if metric == "snippets":
        right, got, wanted = map(sum, zip(*counts))
        counts = [(right, got, wanted)]
    precision = fmean(right / got for right, got, _ in counts if got)
    recall = fmean(right / wanted for right, _, wanted in counts if wanted)
    return precision, recall, harmonic(precision, recall)


def report(results: Results) -> None:
    print(f"{'':16}pages  precision  recall     F1")
    for benchmark in sorted({page.benchmark for page, _ in results}):
        ours = [pair for pair in results if pair[0].benchmark == benchmark]
        kinds = sorted({page.row["page_type"] for page, _ in ours})
        parts = [(f"  {kind}", [pair for pair in ours if pair[0].row["page_type"] == kind]) for kind in kinds]
        for name, part in [(benchmark, ours), *(parts if len(parts) > 1 else [])]:
            print("{:16}{:5}{:11.3f}{:8.3f}{:7.3f}".format(name, len(part), *f1(part)))
    real = [(subheadings(page), {tuple(words(text)) for text in result["headings"]}) for page, result in results]
    kept, total = sum(len(wanted & got) for wanted, got in real), sum(len(wanted) for wanted, _ in real)
    per_page = fmean(len(wanted & got) / len(wanted) for wanted, got in real if wanted)
    print(f"subheadings kept: {kept / total:.1%} of {total}, {per_page:.1%} of a page's on average")
