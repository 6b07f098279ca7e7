import { Check, Hourglass, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { Assistance } from "@/api/types";
import { Message, Status } from "@/components/Status";
import { cost, facts, plural, usd } from "@/lib/format";
import { type Exchange, useChat } from "./chat";
import { ProblemList, ProposalView } from "./ProposalView";
import { Welcome } from "./Welcome";

export function Thread(): ReactNode {
  const exchanges = useChat((chat) => chat.exchanges);
  const proposal = useChat((chat) => chat.proposal);
  const latest = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (exchanges.length > 0) latest.current?.scrollIntoView({ block: "start" });
  }, [exchanges]);
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4">
      {exchanges.length === 0 && <Welcome />}
      <div role="log" aria-label="Conversation" className="flex flex-col gap-4 empty:hidden">
        {exchanges.map((exchange, index) => (
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: exchanges are only ever added at the end
            key={index}
            ref={index === exchanges.length - 1 ? latest : null}
            className="flex scroll-mt-4 flex-col gap-2"
          >
            <p className="ml-6 self-end rounded-lg bg-hover px-3 py-1.5 whitespace-pre-wrap wrap-anywhere select-text">
              {exchange.request}
            </p>
            {exchange.outcome ? <Answer outcome={exchange.outcome} fate={exchange.fate} /> : <Working />}
          </div>
        ))}
      </div>
      {proposal && <ProposalView proposal={proposal} />}
    </div>
  );
}

function Working(): ReactNode {
  const word = useChat(({ drafting, isStopping }) => {
    if (isStopping) return "Stopping once the call has ended…";
    return drafting === 1 ? "Drafting…" : "Mending what the check found…";
  });
  return <Status icon={Hourglass} word={word} tone="accent" />;
}

function Answer({ outcome, fate }: { outcome: Assistance; fate: Exchange["fate"] }): ReactNode {
  const { reply, failure, faults, calls, costUsd, possiblyBilledUsd } = outcome;
  const unsettled = possiblyBilledUsd > 0 && `up to ${usd(possiblyBilledUsd)} possibly billed`;
  const spent = calls > 0 ? facts(cost(costUsd), plural(calls, "call"), unsettled) : "No call was needed · $0";
  return (
    <>
      {reply && <p className="whitespace-pre-wrap wrap-anywhere select-text">{reply}</p>}
      {failure !== null && <Message tone="bad">{failure}</Message>}
      <ProblemList problems={faults} />
      <p className="flex justify-between gap-3 text-xs text-muted">
        {calls === 0 && failure !== null ? "Nothing was spent" : spent}
        {fate && (
          <Status icon={fate === "Accepted" ? Check : X} word={fate} tone={fate === "Accepted" ? "good" : "muted"} />
        )}
      </p>
    </>
  );
}
