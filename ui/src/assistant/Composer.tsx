import type { KeyboardEvent, ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { Button } from "@/components/Button";
import { Checkbox, TextArea } from "@/components/inputs";
import { Message } from "@/components/Status";
import { usd } from "@/lib/format";
import { useRemembered } from "@/lib/remembered";
import { chordOf } from "@/lib/shortcuts";
import { ConnectButton } from "@/settings/ConnectButton";
import { ModelPicker } from "@/settings/ModelPicker";
import { ask, closeAssistant, REQUEST_BOX, stop } from "./actions";
import { updateChat, useChat } from "./chat";

export function Composer(): ReactNode {
  const { words, refusal, withRows, proposal, drafting, isStopping } = useChat((chat) => chat);
  const [modelId, setModelId] = useRemembered<string | null>("assistant/model", null);
  const hasProvider = useCommand("list_providers").data?.length !== 0;
  const cap = useCommand("assistant_cap").data;
  const canSend = hasProvider && drafting === null && words.trim() !== "";
  const send = (): unknown => canSend && ask(words, modelId);
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = { Enter: send, Escape: closeAssistant }[chordOf(event)];
    if (!action || event.nativeEvent.isComposing) return;
    event.preventDefault();
    action();
  };
  return (
    <div className="flex shrink-0 flex-col gap-2 border-t px-4 py-3">
      {refusal !== null && <Message tone="bad">{refusal}</Message>}
      <TextArea
        id={REQUEST_BOX}
        label="Request"
        rows={proposal ? 2 : 3}
        data-own-undo={words !== ""}
        className="control resize-none py-1.5"
        placeholder={proposal ? "Say what to do differently" : "Describe a job, or a change"}
        value={words}
        onChange={(words) => updateChat({ words, refusal: null })}
        onKeyDown={onKeyDown}
      />
      {hasProvider ? (
        <div className="flex gap-2">
          <div className="min-w-0 flex-1">
            <ModelPicker label="The assistant's model" value={modelId} onChange={setModelId} />
          </div>
          {drafting === null ? (
            <Button variant={proposal ? "plain" : "primary"} disabled={!canSend} onClick={send}>
              Send
            </Button>
          ) : (
            <Button onClick={stop}>{isStopping ? "Stop now" : "Stop"}</Button>
          )}
        </div>
      ) : (
        <ConnectButton />
      )}
      <div className="flex justify-between gap-3 text-xs text-muted">
        <Checkbox
          label="Send five sample rows"
          title="Otherwise the model sees settings and the names of columns, and no cell."
          value={withRows}
          onChange={(withRows) => updateChat({ withRows })}
        />
        {cap !== undefined && <span>{cap === null ? "No cap" : `At most ${usd(cap)} a request`}</span>}
      </div>
    </div>
  );
}
