//! Keys that are typed into the workflow in the editor, and moving them to the keychain.

use std::ops::Range;

use rowmill_llm::Secret;
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::background::blocking;
use crate::keys::{CURE, Place, Sieve, edit_texts};
use crate::share::{Need, unique};
use crate::web::NamedSecret;
use crate::workflow::Workflow;
use crate::{Error, Problem, Result, nodes};

/// Anything shorter is still being typed, and could not be a secret.
const MIN_LENGTH: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct TypedKey {
    pub place: String,
    /// The hosts that it would be bound to. Empty where no named secret can take its place.
    pub hosts: Vec<String>,
}

impl Engine {
    /// For when a key has become known, which may have been pasted somewhere before.
    pub(super) async fn sweep_keys(&self) -> Result<()> {
        let engine = self.clone();
        blocking(move || engine.store().sweep_keys()).await
    }

    /// For a run that is about to start, whose keys may only now have been read from the keychain.
    pub(super) async fn require_no_keys(&self, workflow: &Workflow) -> Result<()> {
        self.sweep_keys().await?;
        let (engine, workflow) = (self.clone(), workflow.clone());
        let typed = blocking(move || engine.typed_keys(&workflow)).await?;
        let problems: Vec<_> = typed.iter().map(|key| Problem::of_workflow(format!("{}: {CURE}", key.place))).collect();
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
    }

    pub fn typed_keys(&self, workflow: &Workflow) -> Result<Vec<TypedKey>> {
        let (known, mut found) = (self.store().known_keys()?, Vec::new());
        edit_texts(workflow.clone(), &mut |place, text| {
            for key in Sieve::certain(&known).find_at(text, place).into_iter().filter(|key| key.len() >= MIN_LENGTH) {
                let hosts = mention(text, &key, place, "").map(|_| hosts_at(place, workflow)).unwrap_or_default();
                found.push(TypedKey { place: place.words.to_owned(), hosts });
            }
        });
        found.dedup();
        Ok(found)
    }

    /// Makes a named secret of each typed key that can be one, and returns the workflow that refers to those.
    pub async fn move_typed_keys(&self, workflow: &Workflow) -> Result<Workflow> {
        let (known, existing) = (self.store().known_keys()?, self.secrets()?);
        let mut moved = Vec::<(NamedSecret, Secret)>::new();
        let mended = edit_texts(workflow.clone(), &mut |place, text| {
            for key in Sieve::certain(&known).find_at(text, place).into_iter().rev() {
                let (value, hosts) = (Secret::new(&text[key.clone()]), hosts_at(place, workflow));
                let same = moved.iter().find(|(about, other)| (&about.hosts, other) == (&hosts, &value));
                let is_taken =
                    |name: &str| existing.iter().chain(moved.iter().map(|it| &it.0)).any(|about| about.name == name);
                let name =
                    same.map_or_else(|| unique(&name_for(&hosts), "_", is_taken), |(about, _)| about.name.clone());
                if let Some(mention) =
                    mention(text, &key, place, &name).filter(|_| !hosts.is_empty() && key.len() >= MIN_LENGTH)
                {
                    text.replace_range(key, &mention);
                    if same.is_none() {
                        moved.push((NamedSecret { name, hosts, variable: None }, value));
                    }
                }
            }
        });
        for (about, value) in moved {
            self.save_secret(about, Some(value)).await?;
        }
        Ok(mended)
    }
}

/// The hosts that the node at `place` calls, unless it may call any.
fn hosts_at(place: &Place, workflow: &Workflow) -> Vec<String> {
    let node = workflow.nodes.iter().find(|node| Some(node.id.as_str()) == place.node);
    let needs = node.and_then(|node| Some((nodes::find(&node.kind)?.needs)(&node.config))).unwrap_or_default();
    let is_open = needs.iter().any(|(_, need)| *need == Need::PublicSites);
    needs
        .into_iter()
        .filter_map(|(_, need)| if let (Need::Host(host), false) = (need, is_open) { Some(host) } else { None })
        .collect()
}

/// What refers to the secret `name` in place of `key`, where anything can.
fn mention(text: &str, key: &Range<usize>, place: &Place, name: &str) -> Option<String> {
    let after = &text[key.end..];
    if !place.spot.is_sent
        || after.starts_with('@')
        || text[key.clone()].contains('/') && text[..key.start].ends_with("://")
    {
        return None;
    } else if !place.is_script {
        return Some(format!("{{{{ secrets.{name} }}}}"));
    }
    match after.lines().next()?.chars().find(|c| "'\"`".contains(*c))? {
        '`' => Some(format!("${{secrets.{name}}}")),
        quote => Some(format!("{quote} + secrets.{name} + {quote}")),
    }
}

/// `api.example.com` gives `example`.
fn name_for(hosts: &[String]) -> String {
    let label = hosts.first().and_then(|host| host.rsplit('.').nth(1)).unwrap_or_default().replace('-', "_");
    if crate::script::is_name(&label) { label } else { "key".to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::Spot;

    #[test]
    fn a_secret_takes_a_keys_place_in_the_way_that_its_setting_is_written() {
        let mended = |text: &str, is_script| {
            let start = text.find("KEY").unwrap();
            let place = Place { is_script, spot: Spot { is_sent: true, ..Spot::default() }, ..Place::default() };
            mention(text, &(start..start + 3), &place, "crm").map(|mention| text.replace("KEY", &mention))
        };
        assert_eq!(mended("Bearer KEY", false).unwrap(), "Bearer {{ secrets.crm }}");
        assert_eq!(mended("fetch('/?token=KEY&a=1')", true).unwrap(), "fetch('/?token=' + secrets.crm + '&a=1')");
        assert_eq!(mended("`Bearer KEY`", true).unwrap(), "`Bearer ${secrets.crm}`");
        assert_eq!([mended("https://KEY@host", false), mended("// KEY\nreturn 'a'", true)], [None, None]);
    }
}
