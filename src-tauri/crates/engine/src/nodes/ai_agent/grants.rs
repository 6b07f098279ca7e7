//! All that an agent may reach. A tool exists only if it is made here, from something that the user ticked.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::tools::{self, RecordGrant};
use crate::ai::agent::{Offer, Toolbox};
use crate::check::Scope;
use crate::share::Need;
use crate::web::Reaches;
use crate::workflow::{SECRETS, is_file, texts_in};

const ASK_HOURS: u32 = 7 * 24;
const WORKFLOW_HOURS: u32 = 24;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Grants {
    /// The tables of records that it may look in.
    #[schemars(title = "Records")]
    read_records: Vec<String>,
    /// The knowledge bases that it may search.
    #[schemars(title = "Knowledge")]
    knowledge: Vec<String>,
    /// The settings of the library's workflows, and how their runs went. Never their rows.
    #[schemars(title = "Workflows and their runs")]
    library: bool,
    /// The hosts whose pages it may read, such as example.com or *.example.com.
    #[schemars(title = "Web pages")]
    pages: Vec<String>,
    /// The provider's search, for a fee. What it searches for may come from the row.
    #[schemars(title = "Web search")]
    pub web_search: bool,
    /// Each is logged with the value before it, and a run's can be undone together.
    #[schemars(title = "Actions on records")]
    actions: Vec<RecordGrant>,
    /// Those that it may set for later nodes. Where rows differ, the last row's value holds.
    #[schemars(title = "Set variables")]
    pub variables: Vec<String>,
    /// In the sandbox, with the row and no files.
    #[schemars(title = "Run JavaScript")]
    javascript: bool,
    /// Those that its scripts may call.
    #[schemars(title = "Hosts")]
    hosts: Vec<String>,
    /// Those that its scripts may send in a header, each to its own hosts. It can never read one.
    #[schemars(title = "Secrets")]
    secrets: Vec<String>,
    /// Set when the assistant changes the node, until you confirm its secrets.
    #[schemars(title = "Secrets withheld")]
    secrets_withheld: bool,
    /// The saved functions that its scripts may call.
    #[schemars(title = "Functions")]
    functions: Vec<String>,
    /// Its question waits in the Inbox, across restarts, while the other rows go on.
    #[schemars(title = "Ask a person")]
    ask_person: bool,
    /// For a person's answer.
    #[schemars(title = "Wait at most (hours)", range(min = 1, max = 8760), extend("default" = ASK_HOURS))]
    ask_hours: Option<u32>,
    /// Those that it may run on its row, under the same cap. The row gains a column, request, in the agent's words.
    #[schemars(title = "Run a workflow")]
    workflows: Vec<String>,
    /// For a workflow that waits for an approval or a batch.
    #[schemars(title = "Wait at most (hours)", range(min = 1, max = 8760), extend("default" = WORKFLOW_HOURS))]
    workflow_hours: Option<u32>,
    /// Each as connection/tool.
    #[schemars(title = "MCP tools")]
    mcp: Vec<String>,
}

impl Grants {
    pub fn has_actions(&self) -> bool {
        !(self.actions.is_empty() && self.workflows.is_empty() && self.mcp.is_empty())
    }

    pub fn toolbox(&self, scope: &mut Scope) -> Toolbox {
        let mut toolbox = Toolbox::default();
        let mut grant = |name: &str, is_ticked: bool, offer: &dyn Fn(&mut Scope) -> Option<Offer>| {
            let mut add = |scope: &mut Scope| offer(scope).and_then(|offer| scope.accept("", toolbox.add(offer)));
            is_ticked.then(|| scope.within(&format!("grants.{name}"), &mut add));
        };
        let made = Vec::from_iter(self.actions.iter().filter_map(RecordGrant::makes));
        let any = |names: &[String]| !names.is_empty();
        grant("readRecords", any(&self.read_records), &|scope| tools::find_records(scope, &self.read_records, &made));
        grant("knowledge", any(&self.knowledge), &|scope| tools::search_knowledge(scope, &self.knowledge));
        grant("library", self.library, &tools::read_library);
        grant("pages", any(&self.pages), &|scope| tools::read_page(scope, &self.pages));
        grant("webSearch", self.web_search, &tools::search_web);
        for action in &self.actions {
            grant("actions", true, &|scope| action.offer(scope, &made));
        }
        grant("variables", any(&self.variables), &|scope| tools::set_variable(scope, &self.variables));
        let secrets = if self.secrets_withheld { &[][..] } else { &self.secrets };
        grant("javascript", self.javascript, &|scope| {
            tools::run_javascript(scope, &self.hosts, secrets, &self.functions)
        });
        grant("askPerson", self.ask_person, &|_| Some(tools::ask_person(self.ask_hours.unwrap_or(ASK_HOURS))));
        for name in &self.workflows {
            grant("workflows", true, &|scope| {
                tools::run_workflow(scope, name, self.workflow_hours.unwrap_or(WORKFLOW_HOURS))
            });
        }
        for id in &self.mcp {
            grant("mcp", true, &|scope| tools::mcp(scope, id));
        }
        if secrets.len() < self.secrets.len() {
            scope.note("The assistant changed this agent, so its secrets are withheld until you confirm them.");
        }
        toolbox
    }
}

/// What `grants`, which need not be valid, would let an agent do.
pub fn needs(grants: &Value) -> Vec<Need> {
    let each = |name: &str, need: fn(String) -> Need| {
        Vec::from_iter(texts_in(grants.get(name)).map(|text| need(text.to_owned())))
    };
    let tables = grants["actions"].as_array().into_iter().flatten().flat_map(|action| texts_in(action.get("table")));
    let hosts = texts_in(grants.get("pages")).chain(texts_in(grants.get("hosts")));
    let ticked = [("library", Need::Library), ("webSearch", tools::search_need()), ("javascript", Need::Script)];
    [
        each("readRecords", Need::ReadRecords),
        each("knowledge", Need::Knowledge),
        tables.map(|table| Need::ChangeRecords(table.to_owned())).collect(),
        hosts.map(Reaches::need_of).collect(),
        ticked.into_iter().filter(|(name, _)| grants[name] == true).map(|(_, need)| need).collect(),
        each(SECRETS, Need::Secret),
        each("functions", Need::Function),
        each("workflows", |name| if is_file(&name) { Need::Read(name) } else { Need::Workflow(name) }),
        each("mcp", Need::Tool),
    ]
    .concat()
}
