//! What a node takes from the library, which a workflow from a file has to be trusted with.

use indexmap::IndexMap;

use super::Scope;
use crate::script::members;
use crate::template::Variable;
use crate::web::StoredSecret;

impl Scope<'_> {
    /// Each of `wants` goes on from "It", as in "calls example.com".
    pub fn needs_trust(&mut self, setting: &str, wants: &[String]) -> Option<()> {
        if wants.is_empty() || self.around.access.trusted {
            return Some(());
        }
        self.refuse(Some(setting), format!("It {}. To allow that, add --trust.", wants.join(", and ")))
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

    /// The saved functions that `code` calls, and those that they call, as they were when the run began.
    pub fn saved_functions(&mut self, setting: &str, code: &str) -> Option<IndexMap<String, String>> {
        let mut wanted: Vec<String> = members(code, "functions").map(str::to_owned).collect();
        wanted.sort();
        wanted.dedup();
        self.needs_trust(setting, &wanted.iter().map(|name| format!("runs your function {name}")).collect::<Vec<_>>())?;
        let (mut found, frozen) = (IndexMap::new(), &self.around.callees.functions);
        while let Some(name) = wanted.pop() {
            let known = frozen.borrow().get(&name).cloned();
            let code = self.accept(setting, known.map_or_else(|| self.around.store.function_code(&name), Ok))?;
            frozen.borrow_mut().insert(name.clone(), code.clone());
            found.insert(name, code.clone());
            wanted.extend(members(&code, "functions").filter(|name| !found.contains_key(*name)).map(str::to_owned));
        }
        self.depends_on(&found);
        Some(found)
    }
}
