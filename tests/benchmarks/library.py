"""Times everyday commands in an empty library and in one of 1,000 runs and a million answers, and how it grows."""

import shutil
import statistics

from bench import chain, desk, print_head, print_row, write_table

RUNS, ANSWERS, ROWS_IN_A_LARGE_RUN = 1000, 1_000_000, 100_000
ROUNDS = 5


def sorting(**more):
    settings = {"text": "{{ row.text }}", "categories": ["Delivery", "Billing", "Access"], "runOn": "all", **more}
    return chain(("file.read", {"path": "in.csv"}), ("ai.classify", settings), ("file.write", {"path": "out.csv"}))


class Everyday:
    def __init__(self, at):
        self.at, self.next_row = at, 0
        self.new_rows(1)
        at.rowmill("import", at.save("flow.json", sorting()), "--trust")

    def new_rows(self, count):
        write_table(self.at.folder / "in.csv", count, first=self.next_row)
        self.next_row += count

    def run(self, new_rows):
        self.new_rows(new_rows)
        return self.at.run("Benchmark")

    def fill(self):
        large = self.at.save("large.json", sorting(economy={"pack": 50}))
        for _ in range(ANSWERS // ROWS_IN_A_LARGE_RUN):
            self.new_rows(ROWS_IN_A_LARGE_RUN)
            self.at.run(large)
        for _ in range(RUNS):
            self.run(3)

    def times(self):
        at = self.at
        commands = {
            "Run one new row": lambda: self.run(1),
            "Run 1,000 new rows": lambda: self.run(1000),
            "Run them again": lambda: at.run("Benchmark"),
            "Quote them": lambda: at.rowmill("quote", "Benchmark"),
            "List the runs": lambda: at.rowmill("runs"),
            "A run's receipt by row": lambda: at.rowmill("runs", ROUNDS + 1, "--rows"),
            "A month's spending": lambda: at.rowmill("runs", "--spend", 30),
            "Export the workflow": lambda: at.rowmill("export", "Benchmark"),
        }
        return {name: statistics.median(command()[1] for _ in range(ROUNDS)) for name, command in commands.items()}


def growth():
    with desk() as at:
        flow, path, rows = at.save("flow.json", sorting(economy={"pack": 50})), at.folder / "in.csv", 100_000
        print_head(f"A run of {rows:,} rows", "The file, MB", "The library grows by, MB")
        for name, first, count in [
            ("The first", 10, rows),
            ("The same file again", 10, rows),
            ("With ten rows added at the end", 10, rows + 10),
            ("With ten rows added at the top", 0, rows + 20),
        ]:
            write_table(path, count, first=first)
            before = at.library_megabytes()
            at.run(flow)
            print_row(name, f"{path.stat().st_size / 1e6:.0f}", f"{at.library_megabytes() - before:.2f}")


def fill_at(home):
    """For the window's benchmark."""
    with desk() as at:
        Everyday(at).fill()
        shutil.copytree(at.home, home)


def main():
    growth()
    with desk() as at:
        everyday = Everyday(at)
        empty = everyday.times()
        everyday.fill()
        print()
        print_head("Milliseconds", "An empty library", f"A full one ({at.library_megabytes():.0f} MB)")
        for name, seconds in everyday.times().items():
            print_row(name, f"{empty[name] * 1000:.0f}", f"{seconds * 1000:.0f}")


if __name__ == "__main__":
    main()
