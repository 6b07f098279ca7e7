import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { McpEntry, McpTool } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Checkbox, TextInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { plural } from "@/lib/format";
import { settingsChanged } from "../dialogs";
import { LIST } from "../lists";

export function ToolsDialog({ connection, onClose }: { connection: McpEntry; onClose: () => void }): ReactNode {
  const { name, tools } = connection;
  const [search, setSearch] = useState("");
  const test = useMutation({ mutationFn: () => call("test_mcp_connection", { name }), onSuccess: settingsChanged });
  const found = tools.filter((tool) => `${tool.name} ${tool.description}`.toLowerCase().includes(search.toLowerCase()));
  return (
    <Dialog wide title={`Tools of ${name}`} onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p className="text-muted">
          Mark a tool as safe only if you know that it changes nothing. A test calls safe tools, and only lists the
          others. A mark gives the tool to no agent.
        </p>
        <div className="flex gap-2">
          <TextInput label="Search tools" placeholder="Search tools" value={search} onChange={setSearch} />
          <Button disabled={test.isPending} onClick={() => test.mutate()}>
            {test.isPending ? "Connecting…" : "Test connection"}
          </Button>
        </div>
        {test.error && <Message tone="bad">{test.error.message}</Message>}
        {test.isSuccess && <Message tone="good">Connected. It has {plural(tools.length, "tool")}.</Message>}
        <ul className={`${LIST} h-[50vh] overflow-y-auto`}>
          {found.map((tool) => (
            <ToolLine key={tool.name} id={`${name}/${tool.name}`} tool={tool} />
          ))}
          {found.length === 0 && <li className="p-3 text-muted">No tools to show.</li>}
        </ul>
      </div>
    </Dialog>
  );
}

function ToolLine({ id, tool }: { id: string; tool: McpTool }): ReactNode {
  const mark = (isSafe: boolean): unknown => call("mark_mcp_tool", { tool: id, isSafe }).then(settingsChanged);
  return (
    <li className="flex items-start gap-4 px-3 py-2">
      <div className="min-w-0 flex-1">
        <p className="flex items-baseline gap-2">
          <span className="truncate font-medium select-text">{tool.name}</span>
          {tool.claimsReadOnly && (
            <span className="shrink-0 rounded bg-hover px-1.5 text-xs text-muted">The server says: read-only</span>
          )}
        </p>
        <p className="line-clamp-2 wrap-anywhere text-muted" title={tool.description}>
          {tool.description}
        </p>
      </div>
      <Checkbox label="Safe" aria-label={`${tool.name} is safe`} value={tool.isSafe} onChange={mark} />
    </li>
  );
}
