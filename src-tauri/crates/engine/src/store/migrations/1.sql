-- Times are milliseconds since 1970. Money is trillionths of a dollar.

-- `held_in` is the folder that an import came from, until the user allows it.
CREATE TABLE workflows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    document TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    versioned_at INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0,
    held_in TEXT
) STRICT;

CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workflow INTEGER NOT NULL REFERENCES workflows,
    at INTEGER NOT NULL,
    occasion TEXT NOT NULL,
    document TEXT NOT NULL
) STRICT;
CREATE INDEX versions_by_workflow ON versions (workflow);

-- The provider with the highest rank is the default.
CREATE TABLE providers (
    name TEXT PRIMARY KEY,
    config TEXT NOT NULL,
    keychain_entry TEXT,
    rank INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE listed_prices (
    base_url TEXT NOT NULL,
    model TEXT NOT NULL,
    price TEXT NOT NULL,
    PRIMARY KEY (base_url, model)
) STRICT, WITHOUT ROWID;

CREATE TABLE presets (id TEXT PRIMARY KEY, config TEXT NOT NULL) STRICT;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE chosen_files (path TEXT PRIMARY KEY) STRICT;

-- `writer` names the workflow and the run that wrote a file, unless the user saved it.
CREATE TABLE written_files (
    path TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    complete INTEGER NOT NULL,
    writer TEXT,
    PRIMARY KEY (path, bytes, modified_ns)
) STRICT, WITHOUT ROWID;

-- `workflow` is null for a run of a file. Of an `expired` run, only what the ledger needs is left.
-- `first_verdict` is the first since the user last started or resumed it, waiting apart. A run that `winds_up`
-- collects its batches and does no more.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workflow INTEGER REFERENCES workflows,
    name TEXT NOT NULL,
    test INTEGER NOT NULL,
    status TEXT NOT NULL,
    message TEXT,
    started_at INTEGER NOT NULL,
    elapsed_ms INTEGER NOT NULL DEFAULT 0,
    cap INTEGER,
    expired INTEGER NOT NULL DEFAULT 0,
    first_verdict INTEGER NOT NULL,
    winds_up INTEGER NOT NULL DEFAULT 0,
    frozen TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_workflow ON runs (workflow);
CREATE INDEX runs_under_way ON runs (id) WHERE status = 'running';
CREATE INDEX runs_waiting ON runs (id) WHERE status = 'waiting';
CREATE INDEX runs_paused ON runs (id) WHERE status = 'paused';

-- `outputs` lists, for each port, each part of its table as the ids of its chunks.
CREATE TABLE run_nodes (
    run INTEGER NOT NULL REFERENCES runs,
    node TEXT NOT NULL,
    record TEXT NOT NULL,
    outputs TEXT NOT NULL,
    UNIQUE (run, node)
) STRICT;

-- The keys of the rows that runs have finished. `place` names a workflow and its node.
CREATE TABLE finished_rows (place TEXT NOT NULL, key INTEGER NOT NULL, PRIMARY KEY (place, key)) STRICT, WITHOUT ROWID;

-- The keys that a run had taken when it began to wait for a person. Other runs leave them alone while it lasts.
CREATE TABLE claimed_rows (
    place TEXT NOT NULL,
    run INTEGER NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (place, run, key)
) STRICT, WITHOUT ROWID;

-- Pieces of saved tables. Each is kept once, however many runs share it.
CREATE TABLE chunks (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;

-- A row is added before a call is sent. `elapsed_ms` stays null until its outcome is known.
-- A call about several rows has a row here for each, with consecutive ids and equal shares of its money and tokens.
-- Each names the first of them as its `lead`, and only that one holds the reply and the `pack` as it was sent.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    node TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    row_index INTEGER NOT NULL,
    previous INTEGER,
    purpose TEXT NOT NULL,
    model TEXT NOT NULL,
    sent_at INTEGER NOT NULL,
    reserved INTEGER NOT NULL,
    rows_in_call INTEGER NOT NULL,
    lead INTEGER,
    pack TEXT,
    batched INTEGER NOT NULL,
    elapsed_ms INTEGER,
    served_model TEXT,
    input_tokens INTEGER,
    cache_read_tokens INTEGER,
    cache_write_tokens INTEGER,
    output_tokens INTEGER,
    cost INTEGER,
    reply TEXT,
    error TEXT
) STRICT;
CREATE INDEX attempts_by_run ON attempts (run);

-- A row is added before a batch is sent, and removed with its settlement. `remote` is the provider's id for it, once
-- known, and `missed_at` is when it was first looked for there in vain. `place` is the path of the node that sent it.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    node TEXT NOT NULL,
    model TEXT NOT NULL,
    day TEXT NOT NULL,
    place TEXT NOT NULL,
    question BLOB NOT NULL,
    label TEXT NOT NULL,
    by_tool INTEGER NOT NULL,
    squeezed INTEGER NOT NULL,
    sent_at INTEGER NOT NULL,
    calls INTEGER NOT NULL DEFAULT 0,
    reserved INTEGER NOT NULL DEFAULT 0,
    remote TEXT,
    missed_at INTEGER
) STRICT;

-- In the order of their first attempts, which is their order in the batch. `keys` holds one key for each row.
CREATE TABLE batch_calls (
    batch INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    keys BLOB NOT NULL,
    reserved INTEGER NOT NULL,
    tries INTEGER NOT NULL,
    share_size INTEGER,
    PRIMARY KEY (batch, attempt)
) STRICT, WITHOUT ROWID;

-- The batches that each run waits for: its own, and those of other runs that hold rows which it needs.
CREATE TABLE awaited (run INTEGER NOT NULL, batch INTEGER NOT NULL, PRIMARY KEY (run, batch)) STRICT, WITHOUT ROWID;

-- All that one node, named by its path, has put to people in one run. It `has_news` from when any of its asks is
-- released until the run is next resumed.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    node TEXT NOT NULL,
    form TEXT NOT NULL,
    asked_at INTEGER NOT NULL,
    decided_at INTEGER NOT NULL DEFAULT 0,
    has_news INTEGER NOT NULL DEFAULT 0,
    UNIQUE (run, node)
) STRICT;

-- A row to approve or a question to answer, numbered from 1 in its request. `content` is a hash of what is `shown`.
-- A decision can be changed until it is `released` to the run.
CREATE TABLE asks (
    request INTEGER NOT NULL,
    number INTEGER NOT NULL,
    row_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    content BLOB NOT NULL,
    deadline INTEGER,
    decision TEXT,
    released INTEGER NOT NULL DEFAULT 0,
    answer TEXT NOT NULL DEFAULT '',
    edits TEXT NOT NULL DEFAULT '{}',
    shown TEXT NOT NULL,
    PRIMARY KEY (request, number),
    UNIQUE (request, row_id, step)
) STRICT;
CREATE INDEX asks_by_decision ON asks (request, decision, released, number);
CREATE INDEX asks_by_deadline ON asks (request, decision, deadline) WHERE deadline IS NOT NULL;

-- The desktop notices that a run has shown, so that resuming it repeats none.
CREATE TABLE notices (
    run INTEGER NOT NULL,
    node TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (run, node, row_id, content)
) STRICT, WITHOUT ROWID;

-- How each request ended: `text` is its validated answer as JSON, or why it failed.
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL,
    run INTEGER NOT NULL,
    attempt INTEGER,
    answered INTEGER NOT NULL,
    text TEXT NOT NULL,
    served_model TEXT,
    input_tokens INTEGER NOT NULL,
    cache_read_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost INTEGER NOT NULL,
    share_size INTEGER
) STRICT;

-- Keys are random, so an index kept up row by row would rewrite a page for every answer. This one is
-- filled in bulk, before it is read, from the verdicts after `last_indexed`.
CREATE TABLE verdict_by_key (key BLOB PRIMARY KEY, verdict INTEGER NOT NULL, answered INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE last_indexed (verdict INTEGER NOT NULL) STRICT;
INSERT INTO last_indexed VALUES (0);

-- What an agent did about a row, entry by entry. The first entry has the key of the row's `request`.
CREATE TABLE traces (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    work BLOB NOT NULL,
    number INTEGER NOT NULL,
    request BLOB,
    entry TEXT NOT NULL,
    UNIQUE (run, work, number)
) STRICT;
CREATE INDEX traces_by_request ON traces (request) WHERE request IS NOT NULL;

-- Running totals of `attempts`. `held` is reserved for calls in flight, and `doubtful` is what was
-- reserved for calls whose cost never became known.
CREATE TABLE spend (
    run INTEGER NOT NULL,
    node TEXT NOT NULL,
    model TEXT NOT NULL,
    day TEXT NOT NULL,
    calls INTEGER NOT NULL,
    unpriced INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost INTEGER NOT NULL,
    held INTEGER NOT NULL,
    doubtful INTEGER NOT NULL,
    PRIMARY KEY (run, node, model, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX spend_by_day ON spend (day);

CREATE TABLE secrets (name TEXT PRIMARY KEY, config TEXT NOT NULL, keychain_entry TEXT) STRICT;

CREATE TABLE functions (name TEXT PRIMARY KEY, code TEXT NOT NULL) STRICT;

-- `tools` is as the server last listed them, with the user's marks.
CREATE TABLE mcp_connections (name TEXT PRIMARY KEY, config TEXT NOT NULL, keychain_entries TEXT NOT NULL, tools TEXT NOT NULL) STRICT;

-- Calls to the web and to tools. One that may change something is added as 'unknown' before it is sent. `content`
-- is a hash of the request, and `once` is shared by calls of which only one may be made.
CREATE TABLE effects (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    node TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    content BLOB NOT NULL,
    once BLOB,
    at INTEGER NOT NULL,
    standing TEXT NOT NULL,
    outcome TEXT NOT NULL,
    UNIQUE (run, node, row_id, step)
) STRICT;
CREATE INDEX effects_by_content ON effects (content);
CREATE INDEX effects_by_row ON effects (content, row_id);
CREATE INDEX effects_by_once ON effects (once) WHERE once IS NOT NULL;

-- `fields` only grows, so that a field keeps its place in each record's `cells`. `revision` counts the writes.
CREATE TABLE record_tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    fields TEXT NOT NULL,
    records INTEGER NOT NULL DEFAULT 0,
    deleted_records INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0
) STRICT;

-- In lower case. A table still answers to its earlier names, until another takes them.
CREATE TABLE record_names (name TEXT PRIMARY KEY, record_table INTEGER NOT NULL) STRICT;

-- `folded_key` is the key as it is compared, in which an email address has no letter case.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    record_table INTEGER NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    tags TEXT NOT NULL,
    cells TEXT NOT NULL,
    deleted INTEGER NOT NULL,
    folded_key TEXT AS (iif(instr(key, '@'), lower(key), key))
) STRICT;
CREATE INDEX records_in_order ON records (record_table, deleted);
CREATE UNIQUE INDEX records_by_key ON records (record_table, folded_key) WHERE NOT deleted;

-- Who changed records, and when. `place` is a hash of a node's path, a row, a step and what was asked for there, and
-- `outcome` is what that run is told if it asks again.
CREATE TABLE record_actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    run INTEGER,
    node TEXT,
    place BLOB,
    outcome TEXT
) STRICT;
CREATE UNIQUE INDEX record_actions_by_run ON record_actions (run, place) WHERE run IS NOT NULL;

-- A change that was undone is `void`, as is the one that undid it.
CREATE TABLE record_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action INTEGER NOT NULL,
    record INTEGER NOT NULL,
    part TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    void INTEGER NOT NULL
) STRICT;
CREATE INDEX record_changes_by_action ON record_changes (action);
CREATE INDEX record_changes_by_record ON record_changes (record);

-- Each base also has an FTS5 table over its passages, `passage_words_<id>`. `revision` rises when they change.
CREATE TABLE knowledge_bases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    model TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The files and folders that the user added.
CREATE TABLE knowledge_sources (
    base INTEGER NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    path TEXT NOT NULL,
    PRIMARY KEY (base, path)
) STRICT, WITHOUT ROWID;

-- `version` is a digest of the file's size and time when it was read. `flaw` says why any of it is not searched.
CREATE TABLE knowledge_files (
    id INTEGER PRIMARY KEY,
    base INTEGER NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    version BLOB NOT NULL,
    passages INTEGER NOT NULL,
    flaw TEXT,
    UNIQUE (base, path)
) STRICT;

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES knowledge_files ON DELETE CASCADE,
    digest BLOB NOT NULL,
    section TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_file ON passages (file, id, digest);

-- By the digest of what was embedded, so that a passage keeps its vector when its file is edited or moved.
CREATE TABLE passage_vectors (
    base INTEGER NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    digest BLOB NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (base, digest)
) STRICT;

-- `found` lists the passages that the query found at `revision`. `run` is null where only a preview has asked.
CREATE TABLE knowledge_searches (
    base INTEGER NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    query BLOB NOT NULL,
    vector BLOB NOT NULL,
    revision INTEGER NOT NULL,
    found TEXT NOT NULL,
    run INTEGER,
    UNIQUE (base, query)
) STRICT;

-- The passages in each node's prompts, so that a run is resumed and shown with those that it had.
CREATE TABLE run_passages (run INTEGER NOT NULL, node TEXT NOT NULL, passages TEXT NOT NULL, UNIQUE (run, node)) STRICT;
-- A trigger as it was last switched on, with the workflow `frozen` as it was then. `strikes` counts the latest runs
-- that lacked credit, allowance or a key. Of a webhook's token there is only a hash.
CREATE TABLE triggers (
    workflow INTEGER PRIMARY KEY REFERENCES workflows ON DELETE CASCADE,
    is_on INTEGER NOT NULL,
    cue TEXT NOT NULL,
    summary TEXT NOT NULL,
    cap INTEGER,
    fired_until INTEGER NOT NULL,
    port INTEGER,
    token_hash BLOB,
    strikes INTEGER NOT NULL DEFAULT 0,
    note TEXT,
    obstacle TEXT,
    frozen TEXT NOT NULL
) STRICT;

CREATE TABLE seen_files (
    workflow INTEGER NOT NULL REFERENCES workflows ON DELETE CASCADE,
    path TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    PRIMARY KEY (workflow, path)
) STRICT, WITHOUT ROWID;

-- `outputs` is as in `run_nodes`, and `selection` says where among them the event's rows are.
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    workflow INTEGER NOT NULL,
    node TEXT NOT NULL,
    kind TEXT NOT NULL,
    branches TEXT NOT NULL,
    selection TEXT NOT NULL,
    outputs TEXT NOT NULL,
    UNIQUE (run, node, kind)
) STRICT;
CREATE INDEX events_by_source ON events (workflow, node, kind);

-- Times, files, posts and events that wait for their runs.
CREATE TABLE firings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workflow INTEGER NOT NULL REFERENCES workflows ON DELETE CASCADE,
    after_run INTEGER,
    cause TEXT NOT NULL
) STRICT;
CREATE INDEX firings_by_workflow ON firings (workflow);

-- A run that another caused is `depth` runs down a chain, and shares the cap of that chain's `first_run`. No later run
-- takes the place of one that `has_own_rows`.
CREATE TABLE triggered_runs (
    run INTEGER PRIMARY KEY,
    started_by TEXT NOT NULL,
    has_own_rows INTEGER NOT NULL,
    first_run INTEGER,
    depth INTEGER NOT NULL,
    revivals INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX triggered_runs_by_first ON triggered_runs (first_run) WHERE first_run IS NOT NULL;

-- The progress of runs that no window started, and how often Stop has been pressed on each.
CREATE TABLE broadcasts (run INTEGER PRIMARY KEY, progress TEXT, stops INTEGER NOT NULL DEFAULT 0, ended_at INTEGER) STRICT;
