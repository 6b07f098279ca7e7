"""What Rowmill adds to the provider's time for 1,000 agent rows of three steps each.

Each row looks a record up, then sets a field and adds a tag, and then answers. The agent is the template's.
"""

import json
import math

from bench import ROOT, chain, desk, print_head, print_row

ROWS, STEPS, AT_ONCE = 1000, 3, 64


def main():
    template = json.loads((ROOT / "workflows/handle-replies.json").read_text())
    agent = next(node["config"] for node in template["nodes"] if node["kind"] == "ai.agent")
    replies = "".join(f"{row},reader{row}@example.com,Please take me off your list.\n" for row in range(ROWS))
    print_head("Latency", "Calls", "Actions", "Seconds", "The provider's", "Added", "Again, all reused")
    for latency_ms in [0, 200]:
        with desk("--latency-ms", latency_ms, at_once=AT_ONCE) as at:
            (at.folder / "replies.csv").write_text("id,email,text\n" + replies)
            at.rowmill("records", "import", "contacts", "replies.csv", "--key", "email")
            flow = at.save("flow.json", chain(("file.read", {"path": "replies.csv"}), ("ai.agent", agent)))
            report, seconds, _ = at.run(flow)
            tagged, _, _ = at.rowmill("records", "show", "contacts", "--tag", "not interested", "--where", "unsubscribed=yes")
            providers = math.ceil(ROWS / AT_ONCE) * STEPS * latency_ms / 1000
            figures = [seconds, providers, seconds - providers, at.run(flow)[1]]
            print_row(f"{latency_ms} ms", report["calls"], 2 * (tagged.count("\n") - 1), *(f"{it:.2f}" for it in figures))


if __name__ == "__main__":
    main()
