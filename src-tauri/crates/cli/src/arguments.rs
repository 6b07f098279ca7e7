use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use rowmill_engine::{Engine, Job, Price, ProviderKind, Result, RunId, RunOn, RunRequest, Target, Trial, Usd};

/// Runs tables through AI steps, and never pays for an answer twice.
#[derive(Parser)]
#[command(name = "rowmill", version)]
#[command(
    after_help = "Exit codes: 0 done; 1 failed; 2 wrong usage or invalid workflow; 3 rows failed or not run; 4 paused, waiting or stopped."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a workflow
    Run {
        #[command(flatten)]
        job: JobArguments,
        /// Stay until the run's batches, approvals and questions are answered
        #[arg(long)]
        wait: bool,
    },
    /// Continue a run that paused, waits, stopped or failed rows, buying only what is missing
    Resume {
        run: RunId,
        /// A new cap for the whole run
        #[arg(long, value_name = "USD|none")]
        budget: Option<Budget>,
        /// Send again the web and tool calls whose outcome is unknown
        #[arg(long)]
        resend: bool,
        /// Stay until the run's batches, approvals and questions are answered
        #[arg(long)]
        wait: bool,
    },
    /// Cancel the batches that a run waits for. What they have answered is kept
    Cancel { run: RunId },
    /// List what waits for a person; approve, edit or reject rows, and answer agents' questions
    Inbox {
        #[command(subcommand)]
        action: Option<crate::inbox::Action>,
    },
    /// Find a workflow's problems without running it
    Check(JobArguments),
    /// Say what a run would cost
    Quote(JobArguments),
    /// Try an AI node and its variants on the same sample of rows, and score them against labels
    Compare(crate::compare::CompareArguments),
    /// Have a model propose a workflow, or a change to one. Nothing is changed without --apply or --output
    Assist(crate::assist::AssistArguments),
    /// Add a workflow file to the library, and list what it would read, write and contact
    Import(crate::share::ImportArguments),
    /// Print a workflow as one file, with what it uses and without keys or data
    Export(crate::share::ExportArguments),
    /// List runs, or show one run's receipt
    Runs(RunsArguments),
    /// Take back what a run did to records, except where they have been edited since
    Undo {
        run: RunId,
        /// Only list the run's changes
        #[arg(long)]
        list: bool,
    },
    /// Keep lasting tables, such as contacts or tasks, that workflows read and change
    Records {
        #[command(subcommand)]
        action: Option<crate::records::Action>,
    },
    /// Show or set the cap on each run, and the monthly allowance
    Budget {
        #[arg(long, value_name = "USD|none")]
        cap: Option<Budget>,
        #[arg(long, value_name = "USD|none")]
        allowance: Option<Budget>,
    },
    /// Draft categories for a Classify node from a sample of its rows, with one call
    Suggest {
        #[command(flatten)]
        job: JobArguments,
        node: String,
        /// Sample only the rows that were below the node's threshold
        #[arg(long)]
        unsure: bool,
    },
    /// List the built-in models, or say where one's files are
    Model {
        /// Such as builtin/default. Without --folder, it goes back to being downloaded
        id: Option<String>,
        /// A folder that holds the model's files, for a computer that cannot download them
        #[arg(long, requires = "id")]
        folder: Option<PathBuf>,
    },
    /// Keep tokens and passwords for web requests, each bound to its hosts
    Secret {
        #[command(subcommand)]
        action: Option<crate::secret::Action>,
    },
    /// Connect MCP servers, whose tools an agent can be given
    Mcp {
        #[command(subcommand)]
        action: Option<crate::mcp::Action>,
    },
    /// Keep JavaScript functions that any script can call
    Function {
        #[command(subcommand)]
        action: Option<crate::function::Action>,
    },
    /// List the templates, or add one to the library
    Template { id: Option<String> },
    /// Keep and search knowledge bases: documents that AI nodes ground their answers in
    Knowledge {
        #[command(subcommand)]
        action: Option<crate::knowledge::Action>,
    },
    /// List the workflows that can start themselves, and switch them on and off
    Trigger {
        #[command(subcommand)]
        action: Option<crate::trigger::Action>,
    },
    /// Fire the triggers that are on, and pick up waiting runs, with no window, until Ctrl+C
    Serve,
    /// Describe the kinds of node and their settings
    Nodes { kind: Option<String> },
    /// Connect and manage model providers
    Provider {
        #[command(subcommand)]
        action: Option<ProviderAction>,
    },
}

/// What every command that can spend takes.
#[derive(Args)]
pub struct WorkflowArguments {
    /// A workflow file, or the name of a workflow in the library
    #[arg(value_name = "FILE|NAME")]
    workflow: String,
    /// Read this file in place of the node's own
    #[arg(long, value_name = "NODE=PATH", value_parser = pair::<PathBuf>)]
    input: Vec<(String, PathBuf)>,
    /// Set a variable, which templates read as variables.K
    #[arg(long, value_name = "K=V", value_parser = pair::<String>)]
    var: Vec<(String, String)>,
    /// The most that the run may spend [default: the cap in the settings, at first $10]
    #[arg(long, value_name = "USD|none")]
    budget: Option<Budget>,
    /// Ask again, even where an answer is known
    #[arg(long)]
    fresh: bool,
    /// Let a file reach outside its own folder, call the web, and use your secrets, functions, records, knowledge bases and workflows. Allows an imported workflow for good
    #[arg(long)]
    trust: bool,
}

impl WorkflowArguments {
    pub fn into_job(self, engine: &Engine) -> Result<Job> {
        let target = engine.target(&self.workflow)?;
        if let Target::Saved(id) = target {
            crate::share::require_allowed(engine, id, self.trust)?;
        }
        Ok(Job {
            target,
            request: RunRequest::default(),
            inputs: self.input,
            outputs: Vec::new(),
            variables: self.var,
            cap: self.budget.map(|Budget(cap)| cap),
            fresh: self.fresh,
            trust: self.trust,
        })
    }
}

#[derive(Args)]
pub struct JobArguments {
    #[command(flatten)]
    workflow: WorkflowArguments,
    /// Write this file in place of the node's own
    #[arg(long, value_name = "NODE=PATH", value_parser = pair::<PathBuf>)]
    output: Vec<(String, PathBuf)>,
    /// Override how many rows every AI node asks about
    #[arg(long, value_name = "all|N")]
    run_on: Option<RunOn>,
    /// Try the workflow on its sample rows, or else the first ten, and print them. No file is written
    #[arg(long)]
    test: bool,
    /// With --test, do write the files and make the web calls that change something
    #[arg(long, requires = "test")]
    for_real: bool,
}

impl JobArguments {
    pub fn into_job(self, engine: &Engine) -> Result<Job> {
        let test = self.test.then_some(Trial { for_real: self.for_real });
        let request = RunRequest { run_on: self.run_on, test, ..RunRequest::default() };
        Ok(Job { request, outputs: self.output, ..self.workflow.into_job(engine)? })
    }
}

#[derive(Args)]
pub struct RunsArguments {
    /// The run to show, node by node
    pub run: Option<RunId>,
    /// Show what each row of the run cost, as CSV
    #[arg(long, requires = "run")]
    pub rows: bool,
    /// Show what each Brain and Agent did, step by step: for every row, or for this one, counting from 1
    #[arg(long, value_name = "ROW", requires = "run", conflicts_with = "rows")]
    pub steps: Option<Option<NonZeroUsize>>,
    /// Show what the last DAYS days cost by day, run, node and model, as CSV
    #[arg(long, value_name = "DAYS", conflicts_with = "run", value_parser = clap::value_parser!(u16).range(1..))]
    pub spend: Option<u16>,
    /// How many runs to list
    #[arg(long, default_value_t = 20)]
    pub limit: usize,
}

#[derive(Subcommand)]
pub enum ProviderAction {
    /// Add a provider, or replace the one of that name. The first becomes the default
    Add(NewProvider),
    /// List the providers
    List,
    /// Test a provider's connection, and list its models
    #[command(visible_alias = "test")]
    Models { name: String },
    /// Make a provider the one that nodes use when they name no model
    Default { name: String },
    /// Remove a provider, and its key from the keychain
    Remove { name: String },
    /// Look for an Ollama or LM Studio that is running on this computer
    Find,
    /// Fetch the newest published prices
    RefreshPrices,
}

#[derive(Args)]
pub struct NewProvider {
    pub name: String,
    #[arg(long, value_parser = kinds())]
    pub kind: ProviderKind,
    /// The model to use where a node names none
    #[arg(long)]
    pub model: String,
    /// Needed for azure, and for openai-compatible, where it ends in /v1
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// Take the key from this environment variable at each run
    #[arg(long, value_name = "VAR")]
    pub key_env: Option<String>,
    /// Read the key from standard input now, and keep it in the system's keychain
    #[arg(long, conflicts_with = "key_env")]
    pub key_stdin: bool,
    /// Dollars per million tokens, in and out. Overrides every other price. Cache reads, cache writes and the fee for one search may follow
    #[arg(long, value_name = "IN,OUT", value_parser = price)]
    pub price: Option<Price>,
    /// The most calls to have in flight
    #[arg(long, value_name = "N")]
    pub concurrency: Option<usize>,
}

/// A cap, or none.
#[derive(Clone, Copy)]
pub struct Budget(pub Option<Usd>);

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Budget, String> {
        if text == "none" { Ok(Budget(None)) } else { amount(text).map(Some).map(Budget) }
    }
}

fn amount(text: &str) -> Result<Usd, String> {
    text.parse::<Usd>().map_err(|error| error.to_string())
}

pub fn pair<T: From<String>>(text: &str) -> Result<(String, T), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name, =, and a value")?;
    Ok((name.to_owned(), value.to_owned().into()))
}

fn price(text: &str) -> Result<Price, String> {
    let amounts = text.split(',').map(amount).collect::<Result<Vec<_>, _>>()?;
    let [input, output, ref rest @ ..] = amounts[..] else {
        return Err("expected two amounts, such as 0.10,0.50".to_owned());
    };
    let [cache_read, cache_write, search] = [0, 1, 2].map(|position| rest.get(position).copied());
    Ok(Price { input, output, cache_read, cache_write, search })
}

fn kinds() -> impl TypedValueParser<Value = ProviderKind> {
    let names = PossibleValuesParser::new(ProviderKind::ALL.iter().map(|kind| kind.name()));
    names.try_map(|name| ProviderKind::ALL.iter().copied().find(|kind| kind.name() == name).ok_or("unknown kind"))
}
