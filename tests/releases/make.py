"""Leaves a library and a workflow file from the release build, for every later release to open: make.py VERSION.

A folder that is here is never changed. `printed.json` holds what the release printed about its library.
"""

import json
import os
import sqlite3
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "benchmarks"))

from bench import desk

ROWS = [
    {"id": "00123", "total": "1.00", "text": "I was charged twice"},
    {"id": "00124", "total": "NA", "text": "Je ne peux pas me connecter à l’application"},
    {"id": "9007199254740993001", "total": "12.50", "text": "The parcel never came"},
]
NODES = {
    "timetable": ("trigger.schedule", {"days": ["monday"], "timeZone": "Europe/London"}),
    "tickets": ("table.inline", {"rows": ROWS}),
    "sorted": ("table.sort", {"by": [{"column": "text", "descending": True}]}),
    "topic": ("ai.classify", {"text": "{{ row.text }}", "categories": ["Billing", "Access"], "runOn": "all"}),
    "agent": ("ai.agent", {"assignment": "Say what to do next.", "runOn": "all"}),
    "loud": ("code.js", {"code": "return functions.shout(row.text);"}),
    "review": ("flow.approval", {}),
    "keep": ("records.save", {"table": "tickets", "key": "id", "status": "open"}),
}
WIRES = ["tickets sorted", "sorted topic", "topic agent", "agent loud", "loud review", "review.approved keep"]
PRINTED = ["runs", "runs 1 --rows", "runs 1 --steps", "inbox show 2", "records show tickets", "records history tickets 00123"]
PRINTED += ["provider list", "function list", "secret list", "budget", "export Tickets --with typed-rows"]


def main(version):
    folder = HERE / version
    folder.mkdir()
    # A run records the home folder, as the place for files that name no other.
    os.environ["HOME"] = "/home/user"
    workflow = {
        "rowmill": 1,
        "name": "Tickets",
        "nodes": [{"id": name, "kind": kind, "config": config} for name, (kind, config) in NODES.items()],
        "edges": [dict(zip(["from", "to"], wire.split())) for wire in WIRES],
    }
    with desk() as at:
        (at.folder / "shout.js").write_text("(text) => text.toUpperCase()")
        at.rowmill("function", "add", "shout", "shout.js")
        at.rowmill("secret", "add", "crm", "--host", "crm.example.com", "--env", "CRM_TOKEN")
        at.rowmill("budget", "--cap", 2, "--allowance", 50)
        at.rowmill("import", at.save("flow.json", workflow), "--trust")
        at.rowmill("run", "Tickets", exits=4)
        at.rowmill("inbox", "reject", 1, 1)
        at.rowmill("inbox", "approve", 1, "--rest")
        at.rowmill("run", "Tickets", exits=4)
        at.rowmill("trigger", "on", "Tickets")

        printed = {command: json.loads(at.rowmill(*command.split(), "--json")[0]) for command in PRINTED}
        (folder / "printed.json").write_text(json.dumps(printed, indent=2, ensure_ascii=False) + "\n")
        at.rowmill("export", "Tickets", "--with", "typed-rows", "--output", folder / "workflow.json")
        sqlite3.connect(at.home / "rowmill.db").backup(sqlite3.connect(folder / "rowmill.db"))


if __name__ == "__main__":
    main(*sys.argv[1:])
