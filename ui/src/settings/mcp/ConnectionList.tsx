import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import { Button } from "@/components/Button";
import { plural } from "@/lib/format";
import { NamedList } from "../web/NamedList";
import { ConnectionDialog } from "./ConnectionDialog";
import { ToolsDialog } from "./ToolsDialog";

export function ConnectionList(): ReactNode {
  const connections = useCommand("list_mcp_connections").data;
  const [shownName, show] = useState<string>();
  const shown = connections?.find(({ name }) => name === shownName);
  return (
    <>
      <NamedList
        title="MCP connections"
        noun="connection"
        hint="Servers whose tools you can give to an agent, one by one. A workflow holds only their names."
        items={connections}
        detail={({ place }) => place}
        extra={({ name, tools }) => (
          <Button variant="quiet" aria-label={`Tools of ${name}`} onClick={() => show(name)}>
            {plural(tools.length, "tool")}
          </Button>
        )}
        remove={(name) => call("delete_mcp_connection", { name })}
        Editor={ConnectionDialog}
      />
      {shown && <ToolsDialog connection={shown} onClose={() => show(undefined)} />}
    </>
  );
}
