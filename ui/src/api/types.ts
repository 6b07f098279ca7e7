// Provisional: replaced by ts-rs output with the same names.
export type JsonValue = number | string | boolean | JsonValue[] | { [key in string]: JsonValue } | null;
/** Dollars. Wherever an amount is null it is unknown, and must never read as $0. */
export type Usd = number;
export type NodeId = string;
export type WorkflowId = number;
export type RunId = number;
/** 16 hex digits. */
export type RowId = string;
export type RunOn = "test" | 1 | 10 | 20 | 100 | "all";

export type Position = { x: number; y: number };
/** `id` is letters, digits and _, starting with a letter. `config` holds only what the user set. */
export type Node = { id: NodeId; kind: string; label?: string; position?: Position; config: { [key in string]: JsonValue } };
/** Each end is `node` (its main port) or `node.port`. */
export type Edge = { from: string; to: string };
export type Workflow = { rowmill: number; name: string; variables?: { [key in string]: JsonValue }; nodes: Node[]; edges: Edge[] };
export type WorkflowEntry = { id: WorkflowId; name: string; nodes: number; updatedAt: string; lastRun: RunReport | null };

export type Category = "input" | "ai" | "output";
/** The main port of either side is named "main". */
export type InputPort = { name: string; description: string; required: boolean; many: boolean };
export type KindInfo = { kind: string; title: string; description: string; category: Category; inputs: InputPort[]; outputs: string[]; schema: JsonValue };

export type ColumnType = "text" | "number" | "date" | "boolean" | "json";
/** `origin` is the node that made the column. */
export type ColumnInfo = { name: string; type: ColumnType; origin: NodeId };
export type Problem = { node: NodeId | null; setting: string | null; message: string };
/** What a template can name: `expression` goes between {{ and }}; a chip shows `label`. */
export type Variable = { expression: string; label: string; group: string; description: string };
export type PortOutline = { port: string; columns: ColumnInfo[] };
export type NodeOutline = {
  /** A line for under the node's title: "tickets.csv", "Prompt · smol". */
  summary: string;
  /** Facts worth showing in the node view: "Separator ; · Windows-1252 · header on line 3". */
  notes: string[];
  /** Set for nodes that call a model. */
  runOn: RunOn | null;
  /** True where the node gives one row for the whole table. */
  wholeTable: boolean;
  outputs: PortOutline[];
  variables: Variable[];
};
export type Outline = { problems: Problem[]; nodes: { [key in NodeId]: NodeOutline } };

export type Estimate = { calls: number; reused: number; lowUsd: Usd | null; highUsd: Usd | null };
export type Quote = Estimate & { nodes: { [key in NodeId]: Estimate } };
export type NodeState = "needsSetup" | "blocked" | "ready" | "done" | "partial" | "stale" | "paused" | "failed";
export type RowCounts = { rows: number; failed: number; notRun: number };
export type NodePreview = RowCounts & {
  state: NodeState;
  /** Why it is blocked, stale, paused or failed. */
  reason: string | null;
  /** Rows on each output port. */
  ports: { [key in string]: number };
  /** What answering every row would take, whatever Run on says. Null without a model. */
  all: Estimate | null;
  /** Absent until a run reaches a node that calls a model; null when unknown. */
  lastRunCostUsd?: Usd | null;
};
/** `quote` is null while the workflow has problems. */
export type Preview = { nodes: { [key in NodeId]: NodePreview }; quote: Quote | null; lastRun: RunReport | null };

/** Test one node on some of its input rows (none for a whole-table node). `fresh` is "Ask again". */
export type Focus = { node: NodeId; rows: RowId[]; fresh: boolean };
/** `runOn` overrides every AI node for this run. */
export type RunRequest = { runOn?: RunOn; focus?: Focus };
export type RunStatus = "running" | "done" | "incomplete" | "paused" | "stopped" | "failed";
/** `notes`: "Wrote 1,240 rows to /x/out.csv". */
export type NodeReport = RowCounts & { calls: number; reused: number; lastRunCostUsd: Usd | null; notes: string[]; error: string | null };
export type RunReport = { run: RunId; status: RunStatus; message: string | null; test: boolean; startedAt: string; elapsedMs: number; calls: number; reused: number; costUsd: Usd | null; nodes: { [key in NodeId]: NodeReport } };
export type NodeProgress = { finished: boolean; done: number; total: number; failed: number; secondsLeft: number | null; costUsd: Usd | null };
/** Sent about ten times a second. A node appears once it has started. */
export type Progress = { costUsd: Usd | null; nodes: { [key in NodeId]: NodeProgress } };

/** Without `run`: the table as the workflow stands now, with every answer that is known. With it: as that run left it. */
export type TableRef = { workflow: WorkflowId; node: NodeId; port: string; run?: RunId };
export type RowFilter = "all" | "failed" | "notRun";
export type RowQuery = { filter: RowFilter; search: string; offset: number; limit: number };
/** A string is the cell's text (cut at 500 characters); null is "not found"; false is no answer: see the row's status. */
export type CellView = string | null | false;
/** "pending" is a row in the queue of a run in progress. `index` is the row's place in the unfiltered table. */
export type RowView = { index: number; id: RowId; status: "ok" | "pending" | "notRun" | "failed"; reason: string | null; cells: CellView[] };
/** `incomplete`: "288 of 300 rows". */
export type RowWindow = { columns: ColumnInfo[]; counts: RowCounts; matching: number; incomplete: string | null; rows: RowView[] };
/** `bars` are heights from 0 to 1 (top values or a histogram; may be empty); `caption`: "all unique", "Billing 41%", "12% empty". */
export type ColumnProfile = { bars: number[]; caption: string };

export type PromptPart = { text: string; inserted: boolean };
export type PromptView = { system: string | null; parts: PromptPart[]; tokens: number; lowUsd: Usd | null; highUsd: Usd | null };
export type AttemptView = { purpose: "first" | "retry" | "repair" | "fallback"; model: string; sentAt: string; elapsedMs: number | null; inputTokens: number | null; outputTokens: number | null; costUsd: Usd | null; reply: string | null; error: string | null };
/** `prompt` is null where the node has none or it cannot be rendered; `problem` then says why. `cells` are uncut. */
export type RowDetail = { cells: CellView[]; prompt: PromptView | null; problem: string | null; attempts: AttemptView[] };

export type ProviderKind = "openai-compatible";
/** Dollars per million tokens. */
export type Price = { input: Usd; output: Usd };
export type KeySource = { type: "none" } | { type: "keychain" } | { type: "env"; name: string };
export type Provider = { name: string; kind: ProviderKind; baseUrl: string; model: string; key: KeySource; price: Price | null; concurrency: number | null };
export type ProviderEntry = Provider & { isDefault: boolean; local: boolean; /** Of its default model. */ effectivePrice: Price | null };
/** `id` is a `modelId`: provider/model. */
export type ModelEntry = { id: string; model: string; price: Price | null };
export type Preset = { id: string; name: string; modelId: string | null; instructions: string; temperature: number | null };
/** `capUsd` null is "no cap". */
export type Settings = { capUsd: Usd | null };
