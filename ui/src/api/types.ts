// Made from the Rust types by tests/engine/generated.rs.

export type ActionId = number;

export type Activity = { running: Array<LiveRun>, 
/**
 * The latest of those that have ended since the last report.
 */
ended: Array<RunReport>, triggersChanged: boolean, };

/**
 * A part of an answer that can be corrected. Each value is text as it would be typed, and null where there is none.
 */
export type AnswerField = { field: string, column: string, choices: Array<string>, 
/**
 * Whether it holds several items, one on each line.
 */
isList: boolean, byModel: string | null, fixed: string | null, confirmed: string | null, };

/**
 * An ask, as it stands. `edits` holds the new text of each cell that was changed.
 */
export type AskView = { number: number, edits: { [key in string]: string }, answer: string, decision: Decision | null, released: boolean, 
/**
 * One for each of the form's columns.
 */
cells: Array<string>, 
/**
 * Empty in an approval.
 */
question: string, 
/**
 * Answers to pick from. The person may also write another.
 */
choices: Array<string>, };

export type AssistRequest = { words: string, turns: Array<AssistantTurn>, 
/**
 * The one that is on show, which the request follows up.
 */
draft: AssistantDraft | null, 
/**
 * Whether the model may see a few rows of each table that is read.
 */
withRows: boolean, 
/**
 * Null for the default one.
 */
modelId: string | null, };

export type Assistance = { reply: string, 
/**
 * Null where the assistant only had something to say, or failed.
 */
proposal: Proposal | null, failure: string | null, 
/**
 * What was still wrong with the last draft, if that is why it failed.
 */
faults: Array<Problem>, calls: number, 
/**
 * Null where the price is unknown.
 */
costUsd: Usd | null, possiblyBilledUsd: Usd, };

/**
 * What a model wants, which is not fit to be used until it has been made into a [`Proposal`].
 */
export type AssistantDraft = { 
/**
 * The workflow as it was when the model was asked.
 */
base: Workflow, wanted: Workflow, consent: Consent, };

/**
 * An earlier request, and what the assistant said to it.
 */
export type AssistantTurn = { request: string, reply: string, };

/**
 * `elapsedMs` is null for a call whose outcome has not arrived, which was possibly billed. Where the call was about
 * several rows, the tokens and the cost are this row's share.
 */
export type AttemptView = { purpose: Purpose, model: string, sentAt: string, elapsedMs: number | null, inputTokens: number | null, outputTokens: number | null, costUsd: Usd | null, reply: string | null, error: string | null, rowsInCall: number, pack: PackText | null, batched: boolean, };

/**
 * A base's sources, and their files as they are now.
 */
export type BaseContents = { sources: Array<string>, files: Array<BaseFile>, isCurrent: boolean, };

export type BaseEntry = { id: BaseId, name: string, 
/**
 * The built-in model that it is embedded by.
 */
modelId: string, 
/**
 * Those that are searched, in full or in part.
 */
files: number, passages: number, 
/**
 * Set while this process updates it.
 */
indexing: Indexing | null, };

export type BaseFile = { path: string, name: string, state: BaseFileState, passages: number, 
/**
 * Why some or all of it is left out.
 */
flaw: string | null, };

export type BaseFileState = "leftOut" | "partial" | "waiting" | "indexed";

export type BaseId = number;

/**
 * `id` is its `modelId`. `folder` is set where the user chose one.
 */
export type BuiltInEntry = { id: string, title: string, downloadBytes: number, present: boolean, folder: string | null, };

/**
 * What goes with a workflow. Its nodes find these ahead of any in the library that have the same names.
 */
export type Bundle = { presets?: Array<Preset>, functions?: Array<SavedFunction>, workflows?: Array<Workflow>, };

export type CascadeReport = { summary: string, 
/**
 * The rows that each stage answered.
 */
cheap: number, strong: number, 
/**
 * The least agreement first. Empty where the cheap stage answered nothing.
 */
classes: Array<ClassAgreement>, };

export type Category = "trigger" | "input" | "ai" | "table" | "flow" | "tool" | "output";

export type CellTest = { "type": "oneOf", values: Array<string>, } | { "type": "empty" } | { "type": "filled" } | { "type": "contains", text: string, } | { "type": "between", from: string, to: string, };

/**
 * A string is the cell's text, null is "not found", and false is no answer: see the row's status.
 */
export type CellView = string | null | false;

export type ChangeMark = "added" | "changed" | "removed";

export type ChangeView = { words: string, 
/**
 * A long text, with the words that went and those that came.
 */
text: Array<Stretch>, };

/**
 * The user's own files and models, each by the `name` of the need that it is to meet.
 */
export type Choices = { files: Record<string, string>, models: Record<string, string>, };

export type ClassAgreement = { name: string, 
/**
 * The rows to which each stage gave this class.
 */
cheap: number, strong: number, 
/**
 * Of the sample that the cheap stage was sure enough of, the rows that the strong model put in this class.
 */
checked: number, 
/**
 * Those of them that the cheap stage did too.
 */
agreed: number, 
/**
 * An estimate of the share of this class's rows that the table has in it. Null where none was checked.
 */
agreement: number | null, 
/**
 * Whether that estimate falls short of the target, which holds only for the table as a whole.
 */
isWeak: boolean, };

/**
 * `precision` is null for a class that was never the answer, and `recall` for one that was never the label.
 */
export type ClassScore = { name: string, labelled: number, answered: number, precision: number | null, recall: number | null, };

/**
 * A column without its cells. `origin` is the node that made it.
 */
export type ColumnInfo = { name: string, type: ColumnType, origin: string, };

/**
 * `bars` are heights from 0 to 1: the commonest values, a histogram, or none.
 */
export type ColumnProfile = { bars: Array<number>, caption: string, };

export type ColumnType = "text" | "number" | "date" | "boolean" | "json";

/**
 * The commonest values of a column, with how many rows have each.
 */
export type ColumnValues = { commonest: Array<[string, number]>, 
/**
 * How many different values there are, listed or not.
 */
distinct: number, };

export type CompareSetup = { variants?: Array<Variant>, 
/**
 * How many rows are drawn at random.
 */
rows?: number, 
/**
 * Another seed draws other rows.
 */
seed?: number, 
/**
 * The part of the answer that is compared, by default the first.
 */
field?: string, 
/**
 * The input column that holds the right answers. No prompt of the workflow can read it.
 */
labelColumn?: string, rule?: Rule, 
/**
 * The score that came with an export. Its rows take the place of the sample.
 */
shared?: SharedScore, 
/**
 * Draws from the node's input although there is a shared score.
 */
ownRows?: boolean, };

export type ComparedAnswer = { 
/**
 * Null where it is not scored.
 */
right: boolean | null, 
/**
 * Whether it is not what the first variant with any outcome gave.
 */
differs: boolean, 
/**
 * The answer before the variant was edited, where that was another.
 */
was: string | null, reasoning: string | null, 
/**
 * Why the judge passed or failed it.
 */
judgement: string | null, } & ({ "status": "answered", text: string, } | { "status": "failed", reason: string, } | { "status": "notRun" });

export type ComparedRow = { id: RowId, 
/**
 * Its position in the node's input.
 */
index: number, cells: Array<string>, label: string | null, 
/**
 * False for a row that is here only because a person labelled it.
 */
isRandom: boolean, 
/**
 * Whether a prompt quotes it, so that it is not scored.
 */
isExample: boolean, 
/**
 * One for each variant.
 */
answers: Array<ComparedAnswer>, };

export type Comparison = { node: NodeId, 
/**
 * The part of the answer that is compared, and all that could be.
 */
field: string, fields: Array<string>, 
/**
 * The input columns that the variants read.
 */
columns: Array<string>, 
/**
 * How many rows the sample was drawn from.
 */
among: number, 
/**
 * The node's own settings first.
 */
variants: Array<VariantResult>, shared: SharedResult | null, 
/**
 * What is left to buy.
 */
quote: Estimate, 
/**
 * False until some row has a label, where the rule needs them.
 */
canBeScored: boolean, 
/**
 * What keeps the answers from being scored.
 */
problems: Array<string>, 
/**
 * Which rows count, and how.
 */
notes: Array<string>, rows: Array<ComparedRow>, };

export type Condition = { column: string, test: CellTest, };

/**
 * `answer` is null for rows that failed. `rows` are positions in the comparison's own.
 */
export type Confusion = { label: string, answer: string | null, rows: Array<number>, };

/**
 * What the user has said, and so allowed.
 */
export type Consent = { 
/**
 * All of their requests.
 */
words: string, withRows: boolean, };

/**
 * What a person has said about one row's answer. Both kinds of value serve as labels.
 */
export type Correction = { row: RowId, 
/**
 * The input columns that the node read for this row.
 */
reads: Array<string>, 
/**
 * A hash of the row's cells in those columns. The correction holds for as long as it matches.
 */
input: string, 
/**
 * Values that take the place of the model's, by field.
 */
fixed?: { [key in string]: JsonValue }, 
/**
 * Values that the model gave and that were found right. They change no later answer.
 */
confirmed?: { [key in string]: JsonValue }, };

export type Decision = "approved" | "rejected" | "answered" | "timedOut";

/**
 * How one set of answers fares against another, on the rows that both are scored on.
 */
export type Difference = { wins: number, losses: number, 
/**
 * Multiplied by the number of variants that are tested, since one of many will look good by chance.
 */
p: number, finding: Finding, words: string, };

/**
 * A trial that was cut short has the offers that it got to.
 */
export type Economies = { offers: Array<EconomyOffer>, report: RunReport, };

/**
 * What one economy came to.
 */
export type EconomyOffer = { title: string, 
/**
 * What to set under `economy` to adopt it.
 */
setting: string, value: JsonValue, 
/**
 * The share of the cost. Null where a price is unknown or nothing.
 */
saving: number | null, 
/**
 * The share of rows whose answer is the same. Null where it was not tried.
 */
agreement: number | null, method: string, 
/**
 * A few answers that changed, as they were and as they became.
 */
differences: Array<[string, string]>, };

export type EconomyQuote = { sampleRows: number, tableRows: number, 
/**
 * Whether a cascade suits the node, and the table is large enough for one.
 */
hasCascade: boolean, 
/**
 * With whatever earlier nodes need for the sample.
 */
estimate: Estimate, };

export type EconomyRequest = { node: NodeId, 
/**
 * Also tried as a cascade's cheap stage.
 */
cheaperModel: string | null, };

/**
 * Each end is `node`, for its main port, or `node.port`.
 */
export type Edge = { from: string, to: string, };

export type Estimate = { calls: number, 
/**
 * The rows that those calls are about, and how many of the calls go in batches.
 */
rows: number, batched: number, reused: number, lowUsd: Usd | null, highUsd: Usd | null, };

export type EventKind = "ai.agent.completed" | "ai.agent.failed" | "ai.agent.requested";

/**
 * A use of a kind, which is shown in the reference and run as a test.
 */
export type Example = { title: string, 
/**
 * The node's settings, as JSON.
 */
config: string, 
/**
 * The text of `in.csv`, which feeds the node if it takes rows.
 */
input: string, 
/**
 * What the model or the site says, call by call.
 */
replies: Array<string>, 
/**
 * The port that `output` leaves by.
 */
port: string, 
/**
 * The node's rows, as CSV.
 */
output: string, };

/**
 * What a step or a tool took. For a reused answer, that is its tokens and cost when it was first bought.
 */
export type Expense = { elapsedMs: number, inputTokens: number, outputTokens: number, 
/**
 * Null when unknown.
 */
costUsd: Usd | null, };

export type Export = { name: string, nodes: number, 
/**
 * The presets, functions and workflows that go with it.
 */
parts: Array<string>, 
/**
 * What it names and does not hold, each without repeats.
 */
files: Array<string>, models: Array<string>, secrets: Array<string>, 
/**
 * What it uses that could not be found, and so cannot go with it.
 */
missing: Array<string>, 
/**
 * The agents whose grants were left out.
 */
ungranted: Array<string>, 
/**
 * Where a key was left out.
 */
keys: Array<string>, 
/**
 * How many of the library's keys the keychain would not give, so that they could not be looked for.
 */
unreadKeys: number, extras: Array<ExtraOffer>, 
/**
 * The file itself.
 */
text: string, };

/**
 * What an export holds only where the user asks for it.
 */
export type Extra = "typedRows" | "sampleRows" | "labels" | "score" | "longCodes";

/**
 * An extra that the workflow has.
 */
export type ExtraOffer = { extra: Extra, 
/**
 * How much of it there is, and where.
 */
detail: string, };

export type Finding = "better" | "worse" | "same" | "tooSmall";

/**
 * A test of one node on some of its input rows. `fresh` asks again about those rows.
 */
export type Focus = { node: NodeId, rows: Array<RowId>, fresh: boolean, 
/**
 * Takes the node's pinned rows in place of its input, and all of them where `rows` is empty.
 */
pinned?: boolean, };

export type Function = { 
/**
 * An argument in square brackets is optional.
 */
signature: string, help: string, example: string, 
/**
 * What the example gives.
 */
result: string, };

export type Hit = { 
/**
 * Its text in stretches, of which every second one is a keyword.
 */
stretches: Array<string>, 
/**
 * Its file's path within the folder that was added.
 */
file: string, 
/**
 * The headings above it, if it has any.
 */
section: string, text: string, };

export type ImportReview = { name: string, description: string | null, nodes: number, lines: Array<ReviewLine>, 
/**
 * What comes with it, by the names that it would have in the library.
 */
parts: Array<string>, 
/**
 * What will have to be mended before it can run.
 */
gaps: Array<string>, 
/**
 * The workflow as it would be saved.
 */
text: string, };

/**
 * What a file holds. `keys` are the columns in which every row has a value of its own.
 */
export type ImportSource = { rows: number, columns: Array<string>, keys: Array<string>, sheets: Array<string>, notes: Array<string>, };

/**
 * `edit` undoes it, and is null where nothing changed.
 */
export type Imported = { table: RecordTableId, created: number, updated: number, unchanged: number, edit: ActionId | null, notes: Array<string>, };

/**
 * A request. `approved` and `rejected` count the decisions that are not released yet.
 */
export type InboxEntry = { id: RequestId, run: RunId, status: RunStatus, 
/**
 * Null for a run of a file.
 */
workflow: WorkflowId | null, 
/**
 * The workflow's.
 */
name: string, node: string, askedAt: string, 
/**
 * When the first of its open asks times out.
 */
deadline: string | null, 
/**
 * Whether its workflow has been run again since.
 */
isOvertaken: boolean, total: number, open: number, approved: number, rejected: number, kind: RequestKind, 
/**
 * What the canvas calls the node.
 */
title: string, instructions: string, columns: Array<string>, 
/**
 * Those of `columns` that a person may change.
 */
editable: Array<string>, };

/**
 * How far an update has come.
 */
export type Indexing = { 
/**
 * While this is set, `done` and `total` are bytes of the built-in model, and otherwise files.
 */
downloading: boolean, done: number, total: number, 
/**
 * The path of the file in hand.
 */
file: string | null, shareOfFile: number, };

export type InputPort = { name: string, description: string, required: boolean, 
/**
 * Whether it takes more than one wire.
 */
many: boolean, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Judgement = { "type": "confirm" } | { "type": "fix", texts: { [key in string]: string }, } | { "type": "withdraw" };

export type KeySource = { "type": "none" } | { "type": "keychain" } | { "type": "env", name: string, };

export type KindInfo = { 
/**
 * A JSON Schema of the settings, with `x-widget`, `x-tab`, `x-half` and `x-when` as hints for the form.
 * `x-offer` marks the setting that a column's menu fills in, and words that offer. `x-data` marks what may
 * hold cells, and so is kept from the assistant.
 */
schema: JsonValue, kind: string, title: string, description: string, category: Category, inputs: Array<InputPort>, outputs: Array<string>, 
/**
 * Whether the built-in model can serve it.
 */
builtIn: boolean, examples: Array<Example>, };

export type Link = { from: WorkflowId, 
/**
 * The title of the node there that publishes the event, or makes the call.
 */
node: string, 
/**
 * The key of the branch whose rows go along the link.
 */
branch: string | null, 
/**
 * Null for a call.
 */
event: EventKind | null, to: WorkflowId, };

export type LiveRun = { run: RunId, workflow: WorkflowId, progress: Progress, 
/**
 * Whether it is in this process, which then has its rows as they come, and would cut it short by quitting.
 */
isHere: boolean, };

export type MappedWorkflow = { id: WorkflowId, name: string, trigger: TriggerStatus | null, };

/**
 * What is to be said about a cell, beside its text.
 */
export type Mark = "fixed" | "confirmed" | "disputed" | "lapsed" | "unsure";

export type McpConnection = { name: string, server: McpServer, secrets: Array<McpSecret>, 
/**
 * For one call.
 */
timeoutSeconds: number, };

export type McpEntry = { 
/**
 * Its command line, or its address.
 */
place: string, tools: Array<McpTool>, name: string, server: McpServer, secrets: Array<McpSecret>, 
/**
 * For one call.
 */
timeoutSeconds: number, };

/**
 * All that is known of one but its value.
 */
export type McpSecret = { 
/**
 * Of a program's environment variable, or of a header. `Authorization` carries a bearer token.
 */
name: string, 
/**
 * The variable of Rowmill's own environment that holds it. Null where the keychain does.
 */
variable: string | null, };

export type McpServer = { "type": "program", program: string, arguments: Array<string>, environment: Record<string, string>, folder: string | null, } | { "type": "http", url: string, };

export type McpTool = { name: string, description: string, 
/**
 * The JSON Schema of its arguments.
 */
arguments: Record<string, unknown>, 
/**
 * The server's own word, which allows nothing.
 */
claimsReadOnly: boolean, 
/**
 * The user's word that it changes nothing, so that a test may call it.
 */
isSafe: boolean, };

/**
 * `id` is a `modelId`: provider/model.
 */
export type ModelEntry = { id: string, model: string, price: Price | null, };

/**
 * All that is known of a secret but its value.
 */
export type NamedSecret = { name: string, hosts: Array<string>, 
/**
 * The environment variable that holds it. Null where the keychain does.
 */
variable: string | null, };

/**
 * Something that a workflow does beyond its own tables, which a stranger's has to be allowed.
 *
 * A new variant is listed in an import's review, and refused without `--trust`, once a kind's `needs` gives it.
 */
export type Need = { "type": "read", "name": string } | { "type": "attach", "name": string } | { "type": "write", "name": string } | { "type": "readRecords", "name": string } | { "type": "changeRecords", "name": string } | { "type": "setStatus", "name": string } | { "type": "model", "name": string } | { "type": "search", "name": string } | { "type": "host", "name": string } | { "type": "publicSites" } | { "type": "secret", "name": string } | { "type": "tool", "name": string } | { "type": "knowledge", "name": string } | { "type": "function", "name": string } | { "type": "workflow", "name": string } | { "type": "script" } | { "type": "library" } | { "type": "notices" } | { "type": "trigger", "name": string } | { "type": "events", "name": string };

export type NeedGroup = "starts" | "reads" | "writes" | "contacts" | "uses";

/**
 * `config` holds only what the user set, and need not be valid: a draft is saved as it is.
 */
export type Node = { id: NodeId, kind: string, label?: string, position?: Position, disabled?: boolean, config: { [key in string]: JsonValue }, 
/**
 * The input rows that tests use.
 */
sample?: Array<RowId>, 
/**
 * Rows that are kept by value, and that the node can be tested on in place of its input.
 */
pinned?: Array<{ [key in string]: JsonValue }>, corrections?: Array<Correction>, compare?: CompareSetup, };

export type NodeChange = { id: NodeId, kind: string, title: string, mark: ChangeMark, 
/**
 * Each under its title in the form.
 */
settings: Array<ChangeView>, 
/**
 * The columns that it newly makes.
 */
columns: Array<string>, };

export type NodeId = string;

export type NodeOutline = { 
/**
 * A line for under the node's title.
 */
summary: string, notes: Array<string>, 
/**
 * Set for a node that calls a model.
 */
runOn: RunOn | null, 
/**
 * Whether the node gives one row for the whole table.
 */
wholeTable: boolean, 
/**
 * The ports that can be wired.
 */
outputs: Array<PortOutline>, variables: Array<Variable>, 
/**
 * What the node makes from its other settings, by the setting that it goes with.
 */
generated: { [key in string]: JsonValue }, };

export type NodePreview = { state: NodeState, 
/**
 * Why it is blocked, stale, paused or failed.
 */
reason: string | null, 
/**
 * The rows on each output port.
 */
ports: { [key in string]: number }, 
/**
 * The rows that take no branch, because they have failed or are not run.
 */
heldBack: number, 
/**
 * What answering every row would take, whatever Run on says. Null without a model.
 */
all: Estimate | null, 
/**
 * Absent until a run reaches a node that calls a model, and null when unknown.
 */
lastRunCostUsd?: Usd | null, rows: number, failed: number, notRun: number, };

export type NodeProgress = { finished: boolean, 
/**
 * For a batch.
 */
waiting: boolean, 
/**
 * For a person.
 */
inInbox: number, 
/**
 * While this is set, `done` and `total` are bytes of the built-in model.
 */
downloading: boolean, 
/**
 * What `done` and `total` count, where it only leads up to the node's own work.
 */
stage?: string, done: number, total: number, failed: number, secondsLeft: number | null, costUsd: Usd | null, };

export type NodeReport = { lastRunCostUsd: Usd | null, calls: number, reused: number, inputTokens: number, outputTokens: number, 
/**
 * The rows that left by each port.
 */
ports: { [key in string]: number }, heldBack: number, inInbox: number, 
/**
 * The file that it saved.
 */
written?: string, notes: Array<string>, cascade?: CascadeReport, error: string | null, rows: number, failed: number, notRun: number, };

export type NodeState = "needsSetup" | "blocked" | "ready" | "done" | "partial" | "stale" | "paused" | "waiting" | "inInbox" | "failed";

/**
 * Text on the canvas, for whoever reads the workflow.
 */
export type Note = { text: string, position: Position, width: number, height: number, };

/**
 * Why a version was kept. Where there are several reasons, the one listed last is told.
 */
export type Occasion = "edited" | "beforeRestore" | "tested" | "run" | "created" | "imported";

export type Outline = { problems: Array<Problem>, nodes: { [key in NodeId]: NodeOutline }, 
/**
 * Each node that another holds in its settings as `outer/inner`, and what it takes in as `outer/inner/port`.
 */
inner: { [key in string]: NodeOutline }, 
/**
 * The disabled nodes, and those that they cut off.
 */
skipped: Array<NodeId>, };

/**
 * A call about several rows, as it was sent.
 */
export type PackText = { system: string | null, prompt: string, };

export type Passage = { 
/**
 * Its file's path within the folder that was added.
 */
file: string, 
/**
 * The headings above it, if it has any.
 */
section: string, text: string, };

/**
 * `columns` is empty where they are not known yet.
 */
export type PortOutline = { port: string, label: string, columns: Array<ColumnInfo>, };

export type Position = { x: number, y: number, };

/**
 * A saved model, standing instructions and parameters, which a node names as its `agentId`.
 */
export type Preset = { id: string, name: string, modelId: string | null, 
/**
 * Takes its place in a node that has Thinking on.
 */
thinkingModelId?: string, instructions: string, temperature: number | null, };

/**
 * `quote` is null while the workflow has problems.
 */
export type Preview = { nodes: { [key in NodeId]: NodePreview }, quote: Quote | null, lastRun: RunReport | null, 
/**
 * Whether the last run stopped short or failed rows, and nothing has been changed since.
 */
canResume: boolean, };

/**
 * Dollars per million tokens.
 */
export type Price = { input: Usd, output: Usd, 
/**
 * As `input` where it is left out.
 */
cacheRead?: Usd, 
/**
 * As `input` where it is left out.
 */
cacheWrite?: Usd, 
/**
 * Dollars for one web search. Without it, the cost of a call that searches is unknown.
 */
search?: Usd, };

/**
 * `refreshedAt` is null while the prices are those that came with this release.
 */
export type PriceList = { refreshedAt: string | null, };

/**
 * Something that keeps a workflow from running, and where it is.
 */
export type Problem = { node: NodeId | null, setting: string | null, message: string, };

/**
 * A node appears once it has started.
 */
export type Progress = { costUsd: Usd | null, nodes: { [key in NodeId]: NodeProgress }, };

export type PromptPart = { text: string, inserted: boolean, };

export type PromptView = { system: string | null, parts: Array<PromptPart>, 
/**
 * Those of a knowledge base that are in it, the best first.
 */
passages: Array<Passage>, tokens: number, lowUsd: Usd | null, highUsd: Usd | null, };

export type Proposal = { 
/**
 * For a follow-up, or to make the proposal anew after an edit.
 */
draft: AssistantDraft, 
/**
 * What accepting gives. New nodes have no position.
 */
workflow: Workflow, outline: Outline, nodes: Array<NodeChange>, addedWires: Array<Edge>, removedWires: Array<Edge>, 
/**
 * What the workflow would newly read, write and contact. Each goes on from "It".
 */
reaches: Array<string>, 
/**
 * What was not the assistant's to do, and what the user has yet to fill in.
 */
left: Array<Problem>, 
/**
 * Only an edit that was made meanwhile gives any. With any, `workflow` is the user's own, unchanged.
 */
faults: Array<Problem>, };

export type Provider = { name: string, kind: ProviderKind, baseUrl: string, 
/**
 * Used where a node names no model.
 */
model: string, key: KeySource, 
/**
 * Overrides every other price, for all of the provider's models.
 */
price: Price | null, 
/**
 * The most calls to have in flight.
 */
concurrency: number | null, };

export type ProviderEntry = { isDefault: boolean, local: boolean, 
/**
 * Of its default model.
 */
effectivePrice: Price | null, name: string, kind: ProviderKind, baseUrl: string, 
/**
 * Used where a node names no model.
 */
model: string, key: KeySource, 
/**
 * Overrides every other price, for all of the provider's models.
 */
price: Price | null, 
/**
 * The most calls to have in flight.
 */
concurrency: number | null, };

export type ProviderKind = "openai" | "azure" | "anthropic" | "gemini" | "openrouter" | "ollama" | "openai-compatible";

export type ProviderKindInfo = { kind: ProviderKind, title: string, defaultBaseUrl: string | null, needsKey: boolean, };

export type Purpose = "first" | "retry" | "repair" | "fallback";

export type Quote = { nodes: { [key in NodeId]: Estimate }, calls: number, 
/**
 * The rows that those calls are about, and how many of the calls go in batches.
 */
rows: number, batched: number, reused: number, lowUsd: Usd | null, highUsd: Usd | null, };

/**
 * `before` and `after` are whole, and the description quotes their beginnings.
 */
export type RecordChange = { id: number, at: string, 
/**
 * "You", "AI Agent", "Undo", or a node's id.
 */
actor: string, run: RunId | null, workflow: string | null, table: string, key: string, description: string, 
/**
 * Null unless it was the key, the status or a field that changed.
 */
column: string | null, before: string, after: string, undone: boolean, 
/**
 * Whether an undo would leave it, because of a later change.
 */
editedSince: boolean, };

/**
 * `cells` are whole, in the order of the table's columns. `history` has the latest changes, the oldest first.
 */
export type RecordDetail = { cells: Array<string>, history: Array<RecordChange>, };

/**
 * A row's id is the one that it has in the table's grid.
 */
export type RecordEdit = { "type": "add", key: string, } | { "type": "set", rows: Array<RowId>, columns: Array<string>, cells: Array<Array<string>>, } | { "type": "tag", rows: Array<RowId>, add: string, remove: string, } | { "type": "delete", rows: Array<RowId>, } | { "type": "restore", rows: Array<RowId>, };

/**
 * A deleted field keeps its cells, so that it can be restored.
 */
export type RecordField = { name: string, deleted: boolean, };

/**
 * Without `key`, the column that is called as the table's key is. In a new table, the rows are then numbered.
 */
export type RecordImport = { path: string, sheet: string | null, table: string, key: string | null, };

/**
 * The statuses and the tags that a table's records have.
 */
export type RecordLabels = { statuses: Array<string>, tags: Array<string>, };

export type RecordTable = { id: RecordTableId, name: string, 
/**
 * What the key's column is called.
 */
key: string, fields: Array<RecordField>, records: number, deletedRecords: number, 
/**
 * Rises with every change to the table.
 */
revision: number, deleted: boolean, };

export type RecordTableId = number;

export type RequestId = number;

export type RequestKind = "approval" | "question";

export type Review = { fields: Array<AnswerField>, 
/**
 * Whether the row has a correction, lapsed or not.
 */
corrected: boolean, 
/**
 * Why that correction no longer holds.
 */
lapse: string | null, };

export type ReviewLine = { group: NeedGroup, 
/**
 * As the file has it.
 */
need: Need, isFolder: boolean, 
/**
 * With the user's own file or model in its place.
 */
title: string, 
/**
 * The title that it had, where the user's own has taken its place.
 */
insteadOf: string | null, nodes: Array<string>, warnings: Array<string>, };

export type RowCounts = { rows: number, failed: number, notRun: number, };

/**
 * `prompt` is null where the node has none, or where `problem` says why it cannot be made.
 */
export type RowDetail = { cells: Array<CellView>, prompt: PromptView | null, problem: string | null, attempts: Array<AttemptView>, 
/**
 * Null where the answer cannot be corrected.
 */
review: Review | null, 
/**
 * Set where the node has worked on the row in steps, which then hold the attempts.
 */
trace: TraceView | null, };

export type RowFilter = "all" | "failed" | "notRun" | "unsure" | "corrected";

/**
 * Names a row whatever its position, so that it is found again in a re-sorted file.
 */
export type RowId = string;

/**
 * The rows at up to `limit` positions of a view.
 */
export type RowQuery = { offset: number, limit: number, filter?: RowFilter, search?: string, conditions?: Array<Condition>, sort?: SortOrder, };

/**
 * `index` is the row's place in the unfiltered table. Long cells are cut.
 */
export type RowView = { index: number, id: RowId, status: "ok" | "pending" | "notRun" | "failed", reason: string | null, cells: Array<CellView>, 
/**
 * By the place of the cell.
 */
marks: { [key in number]: Mark }, };

export type RowWindow = { columns: Array<ColumnInfo>, counts: RowCounts, 
/**
 * The rows that the model was unsure of.
 */
unsure: number, 
/**
 * The rows that have a correction.
 */
corrected: number, 
/**
 * The node's corrections that no longer hold, by the row that each names.
 */
lapsed: Array<RowId>, matching: number, 
/**
 * Such as "288 of 300 rows", where the table was made from part of its input.
 */
incomplete: string | null, rows: Array<RowView>, };

/**
 * When an answer is right. A text or a pattern that is left empty is each row's label.
 */
export type Rule = { "type": "equals" } | { "type": "contains", text: string, } | { "type": "regex", pattern: string, } | { "type": "judge", rubric: string, modelId?: string, };

/**
 * What a run did to records. Of a long list, the changes that are not undone come first.
 */
export type RunChanges = { total: number, undone: number, changes: Array<RecordChange>, };

export type RunId = string;

export type RunOn = "test" | 1 | 10 | 20 | 100 | "all";

/**
 * Calls and money cover the whole run, however often it was resumed.
 */
export type RunReport = { run: RunId, status: RunStatus, calls: number, reused: number, costUsd: Usd | null, 
/**
 * The most that calls with no known outcome can have cost, beyond `costUsd`.
 */
possiblyBilledUsd: Usd, 
/**
 * How many batches it has yet to collect, and the most that its own can cost.
 */
batches: number, reservedUsd: Usd, 
/**
 * How many rows it left waiting for a person. One that has stopped or failed has none in the Inbox.
 */
inInbox: number, 
/**
 * What the reused answers had cost when they were first bought.
 */
savedUsd: Usd, 
/**
 * Null for no cap.
 */
capUsd: Usd | null, message: string | null, 
/**
 * Null for a run of a file.
 */
workflow: WorkflowId | null, name: string, test: boolean, 
/**
 * Such as "its timetable". Null where the user started it.
 */
startedBy: string | null, startedAt: string, elapsedMs: number, nodes: { [key in NodeId]: NodeReport }, };

/**
 * What the editor can ask of a run. `runOn` overrides every node's own.
 */
export type RunRequest = { runOn?: RunOn, focus?: Focus, 
/**
 * Try the whole workflow on its sample rows.
 */
test?: Trial, 
/**
 * The source rows for `test` to take, in place of the ticked ones.
 */
selected?: Array<RowId>, 
/**
 * Run only this node, and what it needs.
 */
upTo?: NodeId, };

export type RunStatus = "running" | "done" | "incomplete" | "paused" | "waiting" | "stopped" | "failed";

/**
 * A function in the library, which any script can call as `functions.<name>`.
 */
export type SavedFunction = { name: string, 
/**
 * One function, such as `(text) => text.trim()`.
 */
code: string, };

/**
 * `low` and `high` bound the accuracy on all such rows, with 95% confidence.
 */
export type Score = { right: number, of: number, accuracy: number, low: number, high: number, 
/**
 * Empty unless the answers are classes.
 */
classes: Array<ClassScore>, 
/**
 * The cells of the confusion matrix that hold any row.
 */
confusion: Array<Confusion>, };

export type Settings = { 
/**
 * The most that one run may spend. Null is no cap.
 */
capUsd: Usd | null, 
/**
 * The most that all runs and tests may spend in a calendar month. Null is no allowance.
 */
allowanceUsd: Usd | null, };

/**
 * The score that came with the workflow.
 */
export type SharedResult = { model: string, score: Score, };

export type SharedRow = { 
/**
 * Only the columns that the node reads.
 */
cells: { [key in string]: JsonValue }, label: string | null, 
/**
 * Whether the model got it right.
 */
right: boolean, };

export type SharedScore = { model: string, rows: Array<SharedRow>, };

export type Shelf = "ready" | "held" | "deleted";

export type SortOrder = { column: string, descending: boolean, };

/**
 * `costUsd` is what is known: it leaves out the `unpriced` calls, and those that were possibly billed.
 */
export type SpendLine = { label: string, calls: number, unpriced: number, inputTokens: number, outputTokens: number, costUsd: Usd, 
/**
 * The most that calls with no known outcome can have cost.
 */
possiblyBilledUsd: Usd, };

/**
 * Runs and tests over a number of days. Days come in order, and the other lists dearest first.
 */
export type Spending = { total: SpendLine, 
/**
 * What the reused answers had cost when they were first bought.
 */
savedUsd: Usd, 
/**
 * Across the library, as it counts against the allowance.
 */
thisMonthUsd: Usd, byDay: Array<SpendLine>, byWorkflow: Array<SpendLine>, byNode: Array<SpendLine>, byModel: Array<SpendLine>, };

export type StepView = { role: string, model: string | null, 
/**
 * The role's instructions, where the node is at hand.
 */
system: string | null, prompt: string, 
/**
 * Each thing that it said, by name, less its calls and what it left empty.
 */
said: Record<string, JsonValue>, error: string | null, calls: Array<ToolUse>, attempts: Array<AttemptView>, expense: Expense, reused: boolean, };

export type Storage = { folder: string, 
/**
 * Of the library and its backups.
 */
bytes: number, runs: number, answers: number, 
/**
 * Null keeps every run.
 */
keepDays: number | null, };

export type Stretch = { "type": "same", "text": string } | { "type": "removed", "text": string } | { "type": "added", "text": string };

export type SuggestedCategory = { name: string, description: string, examples: Array<string>, };

/**
 * `examples` are quotations, each checked to be in the sample.
 */
export type Suggestion = { categories: Array<SuggestedCategory>, costUsd: Usd | null, };

export type TableEdit = { "type": "rename", name: string, } | { "type": "delete" } | { "type": "restore" } | { "type": "addField", name: string, } | { "type": "renameColumn", column: string, name: string, } | { "type": "deleteField", column: string, } | { "type": "restoreField", place: number, };

/**
 * Without `run`, the table as the workflow stands now. With it, as that run left it. At the ports
 * `#records` and `#deletedRecords`, `node` is the name of a table of records.
 */
export type TableRef = { 
/**
 * Null for a run of a file.
 */
workflow: WorkflowId | null, node: NodeId, port: string, run?: RunId, 
/**
 * What the node makes of its pinned rows, or at the port `#input` those rows.
 */
pinned?: boolean, };

export type TemplateEntry = { id: string, workflow: Workflow, 
/**
 * Whether it has a step that the built-in model cannot do.
 */
needsProvider: boolean, };

export type ToolState = "done" | "listed" | "refused" | "failed" | "withAPerson" | "waiting" | "expired" | "unknown";

export type ToolUse = { tool: string, arguments: JsonValue, state: ToolState, 
/**
 * What the model was told.
 */
result: string, 
/**
 * What it changed, or in a test would have.
 */
action: string | null, beganAt: string, expense: Expense, };

export type TraceView = { run: RunId, node: string, 
/**
 * From 0.
 */
row: number, steps: Array<StepView>, 
/**
 * How it ended. Null while it waits, or where the run was cut short.
 */
ending: string | null, expense: Expense, };

/**
 * A test of a whole workflow.
 */
export type Trial = { 
/**
 * Whether effects happen, or only say what they would do.
 */
forReal: boolean, };

export type TriggerStatus = { workflow: WorkflowId, name: string, 
/**
 * Such as "every Monday at 09:00".
 */
when: string, isOn: boolean, 
/**
 * The cap that it was last switched on with, or else the usual one.
 */
capUsd: Usd | null, 
/**
 * Whether the workflow, or one that it calls, has been edited since it was switched on.
 */
isBehind: boolean, nextAt: string | null, 
/**
 * How many times, files, posts or events wait for their runs.
 */
queued: number, 
/**
 * Where a webhook takes posts.
 */
address: string | null, 
/**
 * What is in its way, or why it was switched off.
 */
trouble: string | null, };

/**
 * What the user agrees to in switching a trigger on.
 */
export type TriggerTerms = { 
/**
 * The most that each run may spend. Null is no cap.
 */
capUsd: Usd | null, 
/**
 * For a webhook. Null keeps its port, or finds it one.
 */
port: number | null, 
/**
 * Drops what the trigger had accepted and not yet run.
 */
discard: boolean, };

export type TypedKey = { place: string, 
/**
 * The hosts that it would be bound to. Empty where no named secret can take its place.
 */
hosts: Array<string>, };

export type Undone = { undone: number, 
/**
 * The changes that stay, because their records were edited since.
 */
left: number, 
/**
 * The first of those.
 */
conflicts: Array<RecordChange>, };

export type Updated = { 
/**
 * Files that were new or changed.
 */
read: number, removed: number, 
/**
 * Passages whose text the base had not seen.
 */
embedded: number, stopped: boolean, };

/**
 * Dollars. Wherever an amount is null it is unknown, and must never read as $0.
 */
export type Usd = number;

/**
 * Something that a template can name: `expression` goes between `{{` and `}}`, and a chip shows `label`.
 */
export type Variable = { expression: string, label: string, group: string, description: string, };

export type Variant = { name: string, 
/**
 * Only the settings in which it differs from its node. Null unsets one.
 */
config: { [key in string]: JsonValue }, };

export type VariantResult = { name: string, 
/**
 * What its calls are booked under.
 */
node: NodeId, 
/**
 * Null where it has problems.
 */
model: string | null, 
/**
 * The titles of the settings in which it differs from the node.
 */
settings: Array<string>, problems: Array<Problem>, answered: number, failed: number, notRun: number, 
/**
 * Answers that the judge has yet to pass or fail.
 */
notJudged: number, differs: number, changed: number, 
/**
 * What its answers cost when they were bought, without the judge. Null while there are none, and when unknown.
 */
perThousandUsd: Usd | null, 
/**
 * Whether some were bought in packs or batches, so that the cost is not to be set against that of single calls.
 */
isDiscounted: boolean, 
/**
 * The time that a row's calls take.
 */
medianMs: number | null, score: Score | null, againstCurrent: Difference | null, againstShared: Difference | null, };

export type Version = { id: VersionId, at: string, occasion: Occasion, nodes: number, 
/**
 * Since the version before it.
 */
changes: Array<string>, };

export type VersionId = number;

export type Versions = { 
/**
 * What has changed since the latest.
 */
unkept: Array<string>, 
/**
 * The latest first.
 */
kept: Array<Version>, };

/**
 * A sort or a condition that names no column of the table is passed over.
 */
export type View = { filter?: RowFilter, search?: string, conditions?: Array<Condition>, sort?: SortOrder, };

export type Workflow = { rowmill: number, name: string, description?: string, variables?: { [key in string]: JsonValue }, nodes: Array<Node>, edges: Array<Edge>, notes?: Array<Note>, uses?: Bundle, };

export type WorkflowEntry = { id: WorkflowId, name: string, description: string | null, nodes: number, updatedAt: string, lastRun: RunReport | null, };

export type WorkflowId = number;

/**
 * The workflows that have a trigger or a link.
 */
export type WorkflowMap = { workflows: Array<MappedWorkflow>, links: Array<Link>, };
