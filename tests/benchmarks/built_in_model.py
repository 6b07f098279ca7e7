#!/usr/bin/env python3
"""Measures the built-in model beside ONNX Runtime, in turns, on the same rows, by category names alone.

    pip install huggingface_hub numpy onnxruntime 'tokenizers<1'
    scripts/bench built-in-model [--variant multilingual] [--rounds N] [CSV...]

A CSV file has the columns `text` and `label`. The default is those in ../shared/data/labelled.
The multilingual model is measured alone.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
REPOSITORIES = {
    "default": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
FILES = ["config.json", "sentence_bert_config.json", "tokenizer.json", "model.safetensors"]
PEER_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
THRESHOLD = 0.7
PEER_BATCH_TOKENS = 512


def peer(folder, graph):
    """Answers as examples/classify.rs does, at ONNX Runtime's cheapest: one thread, and no padding."""
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)

    def embed(texts):
        ids = [tokenizer.encode(text).ids for text in texts]
        vectors = np.zeros((len(texts), session.get_outputs()[0].shape[-1]), np.float32)
        for length, group in groupby(sorted((len(tokens), row) for row, tokens in enumerate(ids)), lambda x: x[0]):
            rows, size = [row for _, row in group], max(1, PEER_BATCH_TOKENS // length)
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                tokens = np.array([ids[row] for row in batch])
                inputs = {"input_ids": tokens, "attention_mask": tokens * 0 + 1, "token_type_ids": tokens * 0}
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    task = json.load(sys.stdin)
    similarities = embed(task["texts"]) @ embed([name.replace("_", " ").lower() for name in task["labels"]]).T
    json.dump([[int(best), None] for best in similarities.argmax(axis=1)], sys.stdout)


def cpu_seconds_so_far():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command, labels, texts):
    before = cpu_seconds_so_far()
    output = subprocess.check_output(command, input=json.dumps({"labels": labels, "texts": texts}), text=True)
    return json.loads(output), cpu_seconds_so_far() - before


def share(flags):
    return f"{sum(flags) / len(flags):.1%}" if flags else "n/a"


def compare(path, commands, rounds):
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    labels, texts = sorted({row["label"] for row in rows}), [row["text"] for row in rows]
    answers, starts, speeds = {}, {name: [] for name in commands}, {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            _, start = run(command, labels, [])
            answers[name], whole = run(command, labels, texts)
            starts[name].append(start)
            speeds[name].append(len(rows) / (whole - start))

    for name in commands:
        marks = [(labels[best] == row["label"], chance) for (best, chance), row in zip(answers[name], rows, strict=True)]
        sure = [(right, chance >= THRESHOLD) for right, chance in marks if chance is not None]
        figures = [
            share([right for right, _ in marks]),
            share([is_sure for _, is_sure in sure]),
            share([right for right, is_sure in sure if is_sure]),
            f"{median(speeds[name]):.0f}",
            f"{median(starts[name]):.2f}",
        ]
        print(f"| {path.stem} | {name} | {' | '.join(figures)} |", flush=True)


def build():
    command = "cargo build --release --locked --package rowmill-embed --example classify --message-format json"
    messages = map(json.loads, subprocess.check_output(command.split(), cwd=ROOT).splitlines())
    return next(message["executable"] for message in messages if message.get("executable"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="CSV")
    parser.add_argument("--variant", choices=REPOSITORIES, default="default")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer", nargs=2, type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        return peer(*arguments.peer)
    files = arguments.files or sorted((ROOT.parent / "shared/data/labelled").glob("*.csv"))
    if not files:
        parser.error("name a CSV file")

    from huggingface_hub import hf_hub_download

    paths = [hf_hub_download(REPOSITORIES[arguments.variant], name) for name in FILES]
    folder = Path(paths[0]).parent
    commands = {"Rowmill": [build(), folder]}
    if arguments.variant == "default":
        graph = hf_hub_download(PEER_REPOSITORY, "onnx/model.onnx")
        commands["ONNX Runtime"] = [sys.executable, __file__, "--peer", folder, graph]
    print(f"| Data | Runtime | Right | At {THRESHOLD} or more | Right among those | Rows per CPU s | Start-up CPU s |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for path in files:
        compare(path, commands, arguments.rounds)


if __name__ == "__main__":
    main()
