"""Indexes a knowledge base, and times searches of it, each with the embedding of its query.

knowledge.py [PASSAGES [DISTINCT]], by default 50,000 and 2,000.

The passages are 780 characters of the model's own vocabulary, drawn by Zipf's law. Only DISTINCT of them differ, so only
those are embedded. Each copy is still indexed, held in memory and scored as a passage of its own, so a search does the
work that it would on PASSAGES different ones. Give the same number twice to embed them all.
"""

import itertools
import json
import random
import statistics
import sys
from collections import Counter

from bench import desk, print_head, print_row

IN_A_FILE = 100
QUERIES = 40


def main(passages=50_000, distinct=2000):
    pick = random.Random(1)
    with desk() as at:
        (at.folder / "first.txt").write_text("This has the model fetched.")
        at.rowmill("knowledge", "add", "first", "first.txt")
        tokens = json.loads((at.home / "models/default/tokenizer.json").read_text())["model"]["vocab"]
        words = [token for token in tokens if token.isascii() and token.isalpha() and len(token) > 1]
        weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

        def prose(length):
            return " ".join(pick.choices(words, cum_weights=weights, k=length))

        texts = [prose(250)[:780].rpartition(" ")[0] for _ in range(distinct)]
        corpus = list(itertools.islice(itertools.cycle(texts), passages))
        (at.folder / "docs").mkdir()
        for first in range(0, passages, IN_A_FILE):
            (at.folder / f"docs/{first:06}.txt").write_text("\n\n".join(corpus[first : first + IN_A_FILE]))

        print_head("Update", "Passages", "Embedded", "Seconds")
        for name, arguments in [("First", ["add", "big", "docs"]), ("Nothing changed", ["update", "big"])]:
            report, seconds, _ = at.rowmill("knowledge", *arguments, "--json")
            print_row(name, *(json.loads(report)[figure] for figure in ["passages", "embedded"]), f"{seconds:.2f}")

        holding = Counter(word for text in corpus for word in set(text.split()))
        # Sixteen of these come closest to the most matches that a search will score.
        costly = sorted(holding, key=lambda word: abs(holding[word] - 6000 / 16))[:200]
        kinds = {
            "8 words": lambda: prose(8),
            "2,000 words": lambda: prose(2000),
            "The commonest words": lambda: " ".join(pick.sample(words[:100], 12)),
            "Long, with the costliest keywords": lambda: " ".join(pick.sample(costly, 16) + pick.choices(words[:40], k=300)),
        }
        print()
        print_head("Query", "Median ms", "Slowest ms", "First in a process, ms", "Peak MB")
        for name, make in kinds.items():
            queries = [make() for _ in range(1 + QUERIES)]
            reports, _, megabytes = at.rowmill("knowledge", "search", "big", "--json", *queries)
            first, *times = (report["elapsedMs"] for report in json.loads(reports))
            print_row(name, f"{statistics.median(times):.1f}", f"{max(times):.1f}", f"{first:.0f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
