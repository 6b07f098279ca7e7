import { Channel, invoke } from "@tauri-apps/api/core";
import type * as T from "./types";

type Id = { id: T.WorkflowId };
type Base = { base: T.BaseId };
type Run = { run: T.RunId };
type Request = { request: T.RequestId };
/** A null id is the whole library. */
type Scope = { id: T.WorkflowId | null };
type Connection = { provider: T.Provider; key: string | null };

export type ProgressChannel = Channel<T.Progress>;

/** Every Tauri command, as its arguments and its result. */
type Commands = {
  kinds: [undefined, T.KindInfo[]];
  functions: [undefined, T.Function[]];

  list_workflows: [undefined, T.WorkflowEntry[]];
  create_workflow: [{ workflow: T.Workflow }, T.WorkflowId];
  templates: [undefined, T.TemplateEntry[]];
  create_from_template: [{ template: string }, T.WorkflowId];
  open_workflow: [Id, T.Workflow];
  save_workflow: [Id & { workflow: T.Workflow }, T.TypedKey[]];
  delete_workflow: [Id, null];
  restore_workflow: [Id, null];
  list_shelf: [{ shelf: T.Shelf }, T.WorkflowEntry[]];
  duplicate_workflow: [Id, T.WorkflowId];
  erase_workflow: [Id, null];
  check_workflow: [Id, T.Outline];
  preview_workflow: [Id, T.Preview | null];

  list_knowledge: [undefined, T.BaseEntry[]];
  knowledge_contents: [Base, T.BaseContents];
  knowledge_users: [Base, string[]];
  create_knowledge: [{ name: string; modelId: string | null }, T.BaseId];
  rename_knowledge: [Base & { name: string }, null];
  delete_knowledge: [Base, null];
  choose_documents: [{ folder: boolean }, string[]];
  add_knowledge: [Base & { paths: string[] }, null];
  remove_knowledge: [Base & { path: string }, null];
  update_knowledge: [Base, T.Updated];
  stop_knowledge_update: [Base, null];
  search_knowledge: [Base & { query: string }, T.Hit[]];

  plan_export: [Id & { extras: T.Extra[] }, T.Export];
  export_workflow: [Id & { extras: T.Extra[] }, string | null];
  typed_keys: [{ workflow: T.Workflow }, T.TypedKey[]];
  move_typed_keys: [{ workflow: T.Workflow }, T.Workflow];
  workflows_among: [{ paths: string[] }, string[]];
  import_workflow: [{ path: string | null }, T.WorkflowId | null];
  review_import: [Id & { choices: T.Choices }, T.ImportReview];
  allow_import: [Id & { choices: T.Choices }, null];
  discard_import: [Id, null];

  list_versions: [Id, T.Versions];
  compare_versions: [Id & { from: T.VersionId | null; to: T.VersionId | null }, T.ChangeView[]];
  restore_version: [Id & { version: T.VersionId }, T.Workflow];
  storage: [undefined, T.Storage];
  count_old_runs: [{ days: number }, number];
  keep_runs_for: [{ days: number | null }, null];

  quote_run: [Id & { request: T.RunRequest }, T.Quote];
  start_run: [Id & { request: T.RunRequest; progress: ProgressChannel }, T.RunReport];
  suggest_categories: [Id & { node: T.NodeId; unsure: boolean }, T.Suggestion];
  quote_economies: [Id & { request: T.EconomyRequest }, T.EconomyQuote];
  try_economies: [Id & { request: T.EconomyRequest; progress: ProgressChannel }, T.Economies];
  stop_run: [Id, null];
  quote_resume: [Run, T.Quote];
  pick_up_run: [Run & { progress: ProgressChannel }, T.RunReport];
  cancel_batches: [Run, T.RunReport];
  resume_run: [Run & { capUsd: T.Usd | null; progress: ProgressChannel }, T.RunReport];
  list_runs: [Scope & { most: number }, T.RunReport[]];
  open_written: [{ run: T.RunId; node: T.NodeId }, null];
  run_workflow: [Run, T.Workflow];
  save_receipt: [Run, string | null];
  spending: [Scope & { days: number }, T.Spending];
  save_spending: [Scope & { days: number }, string | null];

  inbox: [undefined, T.InboxEntry[]];
  read_asks: [Request & { first: number; limit: number }, T.AskView[]];
  next_open: [Request & { after: number }, number | null];
  decide: [Request & { rows: number[] | null; decision: T.Decision | null }, [T.Decision | null, number[]][]];
  edit_ask: [Request & { row: number; column: string; text: string }, null];
  answer_ask: [Request & { row: number; text: string }, null];
  release_request: [Request, number];
  go_on: [Run & { progress: ProgressChannel }, T.RunReport | null];
  withdraw_run: [Run, T.RunReport];

  trigger_status: [Id, T.TriggerStatus | null];
  check_trigger: [Id & { hasCap: boolean }, T.Problem[]];
  switch_on: [Id & { terms: T.TriggerTerms }, string | null];
  switch_off: [Id, null];
  replace_token: [Id, string];
  workflow_map: [undefined, T.WorkflowMap];
  follow_activity: [{ news: Channel<T.Activity> }, null];
  triggers_here: [undefined, number];
  go_to_tray: [undefined, boolean];

  comparison: [Id & { node: T.NodeId }, T.Comparison];
  start_comparison: [Id & { node: T.NodeId; progress: ProgressChannel }, T.RunReport];
  compare_texts: [{ old: string; new: string }, T.Stretch[]];
  adopt_variant: [{ node: T.Node; variant: number }, T.Node];

  read_rows: [{ table: T.TableRef; query: T.RowQuery }, T.RowWindow | null];
  profile_columns: [{ table: T.TableRef }, T.ColumnProfile[]];
  inspect_row: [{ table: T.TableRef; index: number }, T.RowDetail];
  row_image: [{ table: T.TableRef; row: T.RowId }, ArrayBuffer];
  inspect_prompt: [{ table: T.TableRef; index: number }, T.RowDetail];
  inspect_answer: [{ table: T.TableRef; row: T.RowId }, T.RowDetail];
  judge_answer: [{ table: T.TableRef; row: T.RowId; judgement: T.Judgement }, T.Correction[]];
  read_cells: [{ table: T.TableRef; query: T.RowQuery; columns: string[] }, string[][]];
  row_ids: [{ table: T.TableRef; query: T.RowQuery }, T.RowId[]];
  rows_to_pin: [{ table: T.TableRef; rows: T.RowId[] }, NonNullable<T.Node["pinned"]>];
  column_values: [{ table: T.TableRef; view: T.View; column: string; search: string }, T.ColumnValues];
  column_placeholder: [{ column: string }, string];
  save_table: [{ table: T.TableRef }, string | null];
  choose_file: [{ purpose: "open" | "folder" | "save"; current: string | null }, string | null];
  folders_among: [{ paths: string[] }, string[]];

  record_tables: [undefined, T.RecordTable[]];
  create_record_table: [{ name: string; key: string }, T.RecordTable];
  edit_record_table: [{ id: T.RecordTableId; edit: T.TableEdit }, null];
  erase_record_table: [{ id: T.RecordTableId }, null];
  record_detail: [{ table: string; row: T.RowId }, T.RecordDetail];
  record_labels: [{ table: string }, T.RecordLabels];
  edit_records: [{ table: string; edit: T.RecordEdit }, T.ActionId | null];
  undo_edit: [{ edit: T.ActionId }, T.Undone];
  import_source: [{ path: string; sheet: string | null }, T.ImportSource];
  import_records: [{ request: T.RecordImport }, T.Imported];
  export_records: [{ table: string }, string | null];
  run_changes: [Run, T.RunChanges];
  undo_run: [Run, T.Undone];

  list_providers: [undefined, T.ProviderEntry[]];
  save_provider: [Connection, null];
  delete_provider: [{ name: string }, null];
  set_default_provider: [{ name: string }, null];
  list_models: [Connection, T.ModelEntry[]];
  provider_kinds: [undefined, T.ProviderKindInfo[]];
  find_local_servers: [undefined, T.Provider[]];
  price_list: [undefined, T.PriceList];
  refresh_prices: [undefined, T.PriceList];
  list_presets: [undefined, T.Preset[]];
  save_preset: [{ preset: T.Preset }, null];
  delete_preset: [{ id: string }, null];
  builtin_models: [undefined, T.BuiltInEntry[]];
  choose_model_folder: [{ id: string }, null];
  forget_model_folder: [{ id: string }, null];
  list_secrets: [undefined, T.NamedSecret[]];
  save_secret: [{ secret: T.NamedSecret; value: string | null }, null];
  delete_secret: [{ name: string }, null];
  list_functions: [undefined, T.SavedFunction[]];
  save_function: [{ saved: T.SavedFunction }, null];
  delete_function: [{ name: string }, null];
  assist: [Id & { request: T.AssistRequest; progress: Channel<number> }, T.Assistance];
  review_draft: [Id & { draft: T.AssistantDraft }, T.Proposal];
  stop_assistant: [Id, null];
  assistant_cap: [undefined, T.Usd | null];
  list_mcp_connections: [undefined, T.McpEntry[]];
  save_mcp_connection: [{ connection: T.McpConnection; values: Record<string, string> }, T.McpEntry];
  test_mcp_connection: [{ name: string }, T.McpEntry];
  mark_mcp_tool: [{ tool: string; isSafe: boolean }, null];
  delete_mcp_connection: [{ name: string }, null];
  unknown_calls: [Run, number];
  allow_resend: [Run, null];
  get_settings: [undefined, T.Settings];
  save_settings: [{ settings: T.Settings }, null];
};

export type Command = keyof Commands;
export type Args<C extends Command> = Commands[C][0] extends undefined ? [] : [Commands[C][0]];
export type Result<C extends Command> = Commands[C][1];

/** Rejects with an error whose message is fit to show. */
export async function call<C extends Command>(command: C, ...[args]: Args<C>): Promise<Result<C>> {
  try {
    return await invoke<Result<C>>(command, args);
  } catch (reason) {
    throw new Error(String(reason));
  }
}

export function progressChannel<Progress = T.Progress>(onProgress: (progress: Progress) => void): Channel<Progress> {
  return new Channel(onProgress);
}
