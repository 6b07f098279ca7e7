"""Times each kind of node on tables of five shapes: nodes.py [PATTERN for cases [PATTERN for shapes]]."""

import itertools
import math
import re
import sys
import tempfile
from pathlib import Path

from bench import ROOT, SHAPES, chain, desk, print_head, print_row, write_table

TEXT = {"text": "{{ row.text }}", "runOn": "all"}
CONTEXT = {"context": "{{ row.text }}", "runOn": "all"}
BRANCHES = [{"id": "sales", "description": "Wants to buy"}, {"id": "support", "description": "Has a fault"}]
SETTINGS = {
    "table.columns": {"set": {"total": "row.qty * row.price", "name": "UPPER(TRIM(row.customer))"}},
    "table.sort": {"by": [{"column": "day", "descending": True}, {"column": "customer"}]},
    "table.limit": {"count": 500, "sample": True},
    "table.dedupe": {"by": ["customer", "day"], "ignoreCase": True},
    "table.split": {"column": "tags", "separator": ";"},
    "table.group": {"by": ["customer"], "aggregates": {"spent": {"op": "sum", "column": "price"}}},
    "table.sql": {"query": "SELECT customer, sum(qty * price) AS spent FROM input GROUP BY customer"},
    "table.new": {"key": ["id"]},
    "flow.if": {"condition": "row.status == 'paid' and row.price > 50"},
    "flow.switch": {"value": "{{ row.status }}", "cases": ["Paid", "/^op/"]},
    "flow.variables": {"set": {"total": "{{ rows | map(attribute='qty') | sum }}"}},
    "records.save": {"table": "orders", "key": "id", "columns": ["customer", "price", "text"]},
    "code.js": {"code": "return { total: row.price * row.qty };", "columns": ["total"]},
    "ai.prompt": {"prompt": "Answer this: {{ row.text }}", "runOn": "all"},
    "ai.classify": {**TEXT, "categories": ["Delivery", "Billing", "Access"]},
    "ai.extract": {**TEXT, "fields": "order* | string\ntotal | number\ndue | date"},
    "ai.summarize": TEXT,
    "ai.translate": {**TEXT, "targetLanguage": "German"},
    "ai.sentiment": TEXT,
    "ai.transform": {"instruction": "List the complaints.", "input": "{{ row.text }}", "runOn": "all"},
    "ai.ask": {**CONTEXT, "question": "Is a refund asked for?"},
    "ai.decision": {**CONTEXT, "branches": BRANCHES},
    "ai.route": {**CONTEXT, "task": "summarize", "preset": "category", "routes": ["support", "sales"], "prompt": "Sort it."},
    "ai.brain": {"goal": "Check the order.", "runOn": "all"},
    "ai.agent": {"assignment": "Say what to do.", "runOn": "all"},
}
# Past these, a case would take many minutes. The AI kinds share one path, for which ai.classify stands at a million.
MOST_ROWS = {r"ai\.(?!classify)|http": 100_000, "knowledge": 2000, "folder": 100_000}


def cases(read):
    """Each gives the seconds and megabytes of its last command."""

    def run(*nodes, edges=()):
        return lambda at: at.run(at.save("flow.json", chain(read, *nodes, edges=edges)))

    def write(ending):
        return run(("file.write", {"path": f"out.{ending}"}))

    def after(first, then):
        return lambda at: (first(at), then(at))[1]

    def read_back(ending):
        return after(write(ending), lambda at: at.run(at.save("back.json", chain(("file.read", {"path": f"out.{ending}"})))))

    def call(at):
        at.save("inner.json", chain(("table.inline", {"rows": [{"qty": 1}]}), ("table.columns", {"set": {"n": "row.qty"}})))
        return run(("flow.call", {"workflow": "inner.json"}))(at)

    def fetch(at):
        return run(("http.request", {"url": at.url + "/published?id={{ row.id }}"}))(at)

    def wait(at):
        return at.rowmill("run", at.save("flow.json", chain(read, ("flow.approval", {}))), "--trust", exits=4)

    def search(at):
        at.rowmill("knowledge", "add", "policies", ROOT / "workflows/answer-from-policies/documents")
        return run(("knowledge.search", {"knowledge": "policies", "query": "{{ row.text }}"}))(at)

    def read_folder(at):
        (at.folder / "texts").mkdir()
        with open(read[1]["path"]) as lines:
            for number, line in enumerate(itertools.islice(lines, 1, None)):
                (at.folder / f"texts/{number}.txt").write_text(line)
        return at.run(at.save("flow.json", chain(("folder.read", {"path": "texts"}))))

    def quote(at):
        return at.rowmill("quote", at.save("flow.json", chain(read, classify)), "--trust", "--budget", "none")

    classify, condition = ("ai.classify", SETTINGS["ai.classify"]), ("flow.if", SETTINGS["flow.if"])
    join = ("table.join", {"on": [{"left": "id", "right": "id"}]})
    endings = ["csv", "xlsx", "json", "jsonl"]
    return {
        "file.read, csv": run(),
        **{f"file.read, {ending}": read_back(ending) for ending in endings[1:]},
        **{f"file.write, {ending}": write(ending) for ending in endings},
        "table.join": run(join, edges=[("n0", "n1"), ("n0", "n1.right")]),
        "flow.merge": run(condition, ("flow.merge", {}), edges=[("n0", "n1"), ("n1.true", "n2"), ("n1.false", "n2")]),
        "flow.call": call,
        "flow.approval, until it waits": wait,
        "flow.approval, approving all": after(wait, lambda at: at.rowmill("inbox", "approve", 1, "--rest")),
        "folder.read, a file a row": read_folder,
        "http.request": fetch,
        "knowledge.search": search,
        "records.find": after(run(("records.save", SETTINGS["records.save"])), run(("records.find", {"table": "orders", "on": [{"column": "id", "field": "id"}]}))),
        **{kind: run((kind, settings)) for kind, settings in SETTINGS.items()},
        "ai.classify, its quote": quote,
        "ai.classify, fully reused": after(run(classify), run(classify)),
    }


def main(wanted="", wanted_shapes=""):
    shapes = {name: shape for name, shape in SHAPES.items() if re.search(wanted_shapes, name)}
    with tempfile.TemporaryDirectory() as folder:
        titles, columns = [], []
        for name, shape in shapes.items():
            path = Path(folder, f"{name}.csv")
            write_table(path, **shape)
            titles.append(f"{name} ({path.stat().st_size / 1e6:.0f} MB)")
            columns.append((shape["rows"], cases(("file.read", {"path": str(path)}))))
        print_head("Seconds, and peak MB", *titles)
        for case in filter(re.compile(wanted).search, columns[0][1]):
            most = next((rows for pattern, rows in MOST_ROWS.items() if re.match(pattern, case)), math.inf)
            print_row(case, *(measure(column[case]) if rows <= most else "" for rows, column in columns))


def measure(case):
    with desk() as at:
        _, seconds, megabytes = case(at)
        return f"{seconds:.2f}, {megabytes:.0f}"


if __name__ == "__main__":
    main(*sys.argv[1:])
