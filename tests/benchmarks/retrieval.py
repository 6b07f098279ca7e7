"""How often a search finds the right passage: by keyword alone, by meaning alone, and by both.

retrieval.py [FILE.csv]. It asks the model-labelled questions in policy_questions.csv of the policies template's documents.
With a file whose columns are text and label, five texts of each label also become passages and five others queries, and a
passage is right if it has its query's label. Each passage is also looked for by its last three words.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

from bench import ROOT, desk, print_head, print_row

EACH = 5


def rows_of(path):
    with open(path, newline="") as lines:
        return list(csv.DictReader(lines))


def score(at, title, base, questions, labels_of):
    """`questions` are pairs of a query and what is among the labels of a right passage."""
    for name, only in [("Keyword", ["--only", "keyword"]), ("Meaning", ["--only", "meaning"]), ("Both", [])]:
        reports, *_ = at.rowmill("knowledge", "search", base, "--json", *only, "--", *(query for query, _ in questions))
        found = [
            [right in labels_of(passage) for passage in report["passages"]]
            for report, (_, right) in zip(json.loads(reports), questions)
        ]
        shares = (sum(any(marks[:n]) for marks in found) / len(found) for n in [1, 4])
        print_row(f"{title}, {name.lower()}", len(found), *(f"{share:.0%}" for share in shares))


def main(file=None):
    print_head("Search", "Queries", "Right one first", "Among the first four")
    with desk() as at:
        at.rowmill("knowledge", "add", "policies", ROOT / "workflows/answer-from-policies/documents")
        questions = rows_of(Path(__file__).with_name("policy_questions.csv"))
        questions = [(row["question"], row["section"]) for row in questions]
        score(at, "Policies", "policies", questions, lambda passage: [passage["section"]])
        if file:
            texts = defaultdict(list)
            for row in rows_of(file):
                texts[row["label"]].append(row["text"])
            (at.folder / "texts").mkdir()
            # A file's name is neither embedded nor indexed, and a text file has no headings, so no label is searched.
            names = {f"{number}-{place}.txt": label for number, label in enumerate(texts) for place in range(EACH)}
            for name, text in zip(names, (text for own in texts.values() for text in own[:EACH])):
                (at.folder / "texts" / name).write_text(text)
            at.rowmill("knowledge", "add", "texts", "texts")
            questions = [(text, label) for label, own in texts.items() for text in own[EACH : 2 * EACH]]
            score(at, Path(file).stem, "texts", questions, lambda passage: [names[passage["file"]]])
            quotes = [" ".join(text.split()[-3:]) for own in texts.values() for text in own[:EACH]]
            score(at, "Its last three words", "texts", list(zip(quotes, quotes)), lambda passage: passage["text"])


if __name__ == "__main__":
    main(*sys.argv[1:])
