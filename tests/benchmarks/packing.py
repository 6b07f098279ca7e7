"""Classifies rows alone and in packs of 20, against the scripted provider at 300 calls a minute and 200 ms a row.

packing.py FILE.csv ROWS, where the columns are text and label.
"""

import csv
import sys
from pathlib import Path

from bench import chain, desk, print_head, print_row


def main(file, rows):
    path = Path(file).resolve()
    with open(path, newline="") as lines:
        categories = sorted({row["label"] for row in csv.DictReader(lines)})
    print_head("Rows in a call", "Rows", "Calls", "Input tokens", "Seconds")
    for pack in [1, 20]:
        settings = {"text": "{{ row.text }}", "categories": categories, "runOn": "all", "economy": {"pack": pack}}
        flow = chain(("file.read", {"path": str(path)}), ("table.limit", {"count": int(rows)}), ("ai.classify", settings))
        with desk("--per-minute", 300, "--latency-ms", 200, at_once=32) as at:
            report, seconds, _ = at.run(at.save("flow.json", flow))
            print_row(pack, *(report["nodes"]["n2"][figure] for figure in ["rows", "calls", "inputTokens"]), f"{seconds:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
