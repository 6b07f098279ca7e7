import type { Args } from "@/api/commands";
import type { McpConnection, McpSecret, McpServer } from "@/api/types";

/** A secret whose value is left empty stays where it is `stored`. */
export type NamedValue = { name: string; value: string; isSecret: boolean; stored?: McpSecret };

/** It holds both kinds of server, so that switching between them loses nothing. */
export type ConnectionForm = {
  name: string;
  type: McpServer["type"];
  program: string;
  arguments: string;
  folder: string | null;
  variables: NamedValue[];
  url: string;
  headers: NamedValue[];
  timeoutSeconds: number | null;
};

const BLANK: ConnectionForm = {
  name: "",
  type: "program",
  program: "",
  arguments: "",
  folder: null,
  variables: [],
  url: "",
  headers: [],
  timeoutSeconds: 60,
};

export function formOf(connection: McpConnection | null): ConnectionForm {
  if (!connection) return BLANK;
  const { name, server, timeoutSeconds } = connection;
  const secrets = connection.secrets.map((stored) => ({ name: stored.name, value: "", isSecret: true, stored }));
  const shared = { ...BLANK, name, timeoutSeconds };
  if (server.type === "http") return { ...shared, ...server, headers: secrets };
  const { environment, ...program } = server;
  const plain = Object.entries(environment).map(([name, value]) => ({ name, value, isSecret: false }));
  return { ...shared, ...program, arguments: program.arguments.join("\n"), variables: [...secrets, ...plain] };
}

export function requestOf(form: ConnectionForm): Args<"save_mcp_connection">[0] {
  const { name, type, folder, timeoutSeconds } = form;
  const rows = type === "http" ? form.headers : form.variables;
  const values = (isSecret: boolean): Record<string, string> =>
    Object.fromEntries(rows.filter((row) => row.isSecret === isSecret).map((row) => [row.name, row.value]));
  const lines = form.arguments.split("\n").map((line) => line.trim());
  const server: McpServer =
    type === "http"
      ? { type, url: form.url.trim() }
      : { type, program: form.program.trim(), arguments: lines.filter(Boolean), environment: values(false), folder };
  const secrets = rows
    .filter((row) => row.isSecret)
    .map(({ name, value, stored }) => ({ name, variable: value ? null : (stored?.variable ?? null) }));
  return { connection: { name, server, secrets, timeoutSeconds: timeoutSeconds ?? 0 }, values: values(true) };
}
