//! What a node takes from the library, which a workflow from a file has to be trusted with.

use indexmap::IndexMap;

use super::Scope;
use crate::keys;
use crate::mcp::Tool;
use crate::models::Preset;
use crate::script::members;
use crate::share::Need;
use crate::template::Variable;
use crate::web::StoredSecret;

impl Scope<'_> {
    /// An untrusted workflow's needs are listed and refused before it is checked. This holds each node to them
    /// again, as it takes what it needs.
    pub fn require(&mut self, setting: &str, needs: impl IntoIterator<Item = Need>) -> Option<()> {
        needs.into_iter().try_for_each(|need| self.accept(setting, self.access().allow(&need)))
    }

    /// The one that goes with the workflow, or else the library's.
    pub fn preset(&mut self, setting: &str, id: &str) -> Option<Preset> {
        let own = self.workflow.uses.preset(id).cloned();
        let preset = self.accept(setting, own.map_or_else(|| self.around.store.preset(id), Ok))?;
        self.require_whole(setting, &format!("the preset \"{}\"", preset.name), &preset.instructions)?;
        self.depends_on(&(&preset.instructions, preset.temperature));
        Some(preset)
    }

    /// Refuses text that a key was taken out of.
    pub(super) fn require_whole(&mut self, setting: &str, what: &str, text: &str) -> Option<()> {
        match text.contains(keys::REMOVED) {
            true => self.refuse(
                Some(setting),
                format!("A key was taken out of {what}. Mend it where it says {}.", keys::REMOVED),
            ),
            false => Some(()),
        }
    }

    /// Adds the named secrets to what the editor offers in the node's templates.
    pub fn offer_secrets(&mut self) {
        let offer = |StoredSecret { about, .. }| Variable {
            expression: format!("secrets.{}", about.name),
            description: format!("For {}", about.hosts.join(", ")),
            label: about.name,
            group: "Secrets".to_owned(),
        };
        self.found.variables.extend(self.around.store.secrets().into_iter().flatten().map(offer));
    }

    /// Leaves the keychain alone.
    pub fn secret(&mut self, setting: &str, name: &str) -> Option<StoredSecret> {
        let secret = self.around.store.secret(name);
        self.accept(setting, secret.map_err(|error| format!("{error} Add it in Settings, or with rowmill secret add.")))
    }

    /// The MCP tool that `id` names as `connection/tool`, as it was last listed. It starts no program.
    pub fn tool(&mut self, setting: &str, id: &str) -> Option<Tool> {
        self.require(setting, [Need::Tool(id.to_owned())])?;
        let tool = self.accept(setting, self.around.store.tool(id))?;
        self.depends_on(&(&tool.about.description, &tool.about.arguments));
        self.reads_the_world();
        Some(tool)
    }

    /// The saved functions that `code` calls, and those that they call, as they were when the run began.
    pub fn saved_functions(&mut self, setting: &str, code: &str) -> Option<IndexMap<String, String>> {
        let mut wanted: Vec<String> = members(code, "functions").map(str::to_owned).collect();
        wanted.sort();
        wanted.dedup();
        let (mut found, frozen) = (IndexMap::new(), &self.around.callees.functions);
        while let Some(name) = wanted.pop() {
            let code = match self.workflow.uses.function(&name) {
                Some(own) => own.to_owned(),
                None => {
                    self.require(setting, [Need::Function(name.clone())])?;
                    let known = frozen.borrow().get(&name).cloned();
                    let code =
                        self.accept(setting, known.map_or_else(|| self.around.store.function_code(&name), Ok))?;
                    frozen.borrow_mut().insert(name.clone(), code.clone());
                    code
                }
            };
            self.require_whole(setting, &format!("the function {name}"), &code)?;
            found.insert(name, code.clone());
            wanted.extend(members(&code, "functions").filter(|name| !found.contains_key(*name)).map(str::to_owned));
        }
        self.depends_on(&found);
        Some(found)
    }
}
