//! Tests through the `rowmill` command, against the scripted provider.

mod agent_bounds;
mod agent_records;
mod agent_waits;
mod agent_workflows;
mod agents;
mod ai_kinds;
mod approvals;
mod assistant;
mod assistant_bounds;
mod bad_input;
mod batches;
mod brain;
mod branches;
mod built_in;
mod cascade;
mod compare;
mod composition;
mod desk;
mod documents;
mod effects;
mod examples;
mod failures;
mod files;
mod keys;
mod knowledge;
mod knowledge_nodes;
mod labels;
#[cfg(target_os = "linux")]
mod limits;
mod mcp;
mod mcp_runs;
mod mcp_servers;
mod model_cache;
mod money;
mod packs;
mod prompts;
mod providers;
mod reading;
mod real_models;
mod records;
mod records_in_runs;
mod records_undo;
mod releases;
mod replies;
mod reuse;
mod scripts;
mod secrets;
#[cfg(unix)]
mod serve;
mod sharing;
mod survival;
mod tables;
#[cfg(unix)]
mod templates;
mod web;
#[cfg(target_os = "linux")]
mod workbooks;
