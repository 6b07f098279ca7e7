"""What the command line's benchmarks share: seeded tables, an empty library, and a timed command."""

import contextlib
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
WORDS = "order parcel late broken refund invoice thanks login colour size wrong twice please today never again".split()
MOST_PRINTED = 2_000_000
SHAPES = {
    "1,000": {"rows": 1000},
    "100,000": {"rows": 100_000},
    "1,000,000": {"rows": 1_000_000},
    "Wide": {"rows": 10_000, "extra_columns": 492},
    "Long": {"rows": 2000, "words": 8000},
}


def write_table(path, rows, words=12, extra_columns=0, first=0):
    """Orders with a text of so many words. A row's cells follow from its number."""
    with open(path, "w") as file:
        print("id,customer,day,status,qty,price,tags,text", *(f"c{n}" for n in range(extra_columns)), sep=",", file=file)
        for row in range(first, first + rows):
            pick = random.Random(row)
            customer, day = pick.randrange(5000), f"2026-{pick.randint(1, 12):02}-{pick.randint(1, 28):02}"
            status, tags = pick.choice(["paid", "open", "void"]), ";".join(pick.sample(WORDS, 2))
            text = f"Order {row}: " + " ".join(pick.choices(WORDS, k=words))
            cells = [f"{row:08}", f"Customer {customer}", day, status, pick.randint(1, 9), pick.randrange(10000) / 100]
            print(*cells, tags, text, *pick.choices(range(10000), k=extra_columns), sep=",", file=file)


def chain(*nodes, edges=()):
    """A workflow of (kind, settings) pairs named n0, n1…, each wired to the next unless `edges` says otherwise."""
    edges = edges or [(f"n{n}", f"n{n + 1}") for n in range(len(nodes) - 1)]
    return {
        "rowmill": 1,
        "name": "Benchmark",
        "nodes": [{"id": f"n{n}", "kind": kind, "config": config} for n, (kind, config) in enumerate(nodes)],
        "edges": [{"from": source, "to": target} for source, target in edges],
    }


class Desk:
    """A folder, with a library whose provider is the scripted one."""

    def __init__(self, folder, url):
        self.folder, self.url, self.home = folder, url, folder / "library"

    def save(self, name, workflow):
        (self.folder / name).write_text(json.dumps(workflow))
        return name

    def rowmill(self, *arguments, exits=0):
        """Runs the command, which must exit so. Gives what it printed, its seconds and its peak megabytes."""
        environment = {**os.environ, "ROWMILL_HOME": str(self.home)}
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            began = time.perf_counter()
            child = subprocess.Popen(
                [BUILD / "rowmill", *map(str, arguments)], cwd=self.folder, env=environment, stdout=output, stderr=errors
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            output.seek(0), errors.seek(0)
            if os.waitstatus_to_exitcode(status) != exits:
                raise RuntimeError(f"rowmill {arguments} failed: {errors.read()[-600:]} {output.read()[-600:]}")
            # A child's peak is never less than this process's, which must therefore stay small.
            return output.read(MOST_PRINTED), seconds, usage.ru_maxrss / 1024

    def run(self, workflow, *options):
        report, seconds, megabytes = self.rowmill("run", workflow, "--json", "--trust", "--budget", "none", *options)
        return json.loads(report), seconds, megabytes

    def library_megabytes(self):
        return sum(file.stat().st_size for file in self.home.glob("rowmill.db*")) / 1e6


@contextlib.contextmanager
def desk(*provider_options, at_once=64):
    command = [BUILD / "scripted-provider", *map(str, provider_options)]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            opened = Desk(Path(folder), server.stdout.readline().strip())
            opened.rowmill(
                *("provider", "add", "scripted", "--kind", "openai-compatible", "--base-url", opened.url),
                *("--model", "small", "--price", "1,2", "--concurrency", at_once),
            )
            yield opened
        finally:
            server.kill()


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(first, *figures):
    print_row(first, *figures)
    print("|---" + "|--:" * len(figures) + "|")
