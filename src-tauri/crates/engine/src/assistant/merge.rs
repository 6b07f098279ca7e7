//! Bringing a draft up to date with what the user has done since. Where both changed a thing, the user's change stands.

use super::Draft;
use crate::Problem;
use crate::workflow::{Node, Workflow, differing};

/// `now` with the draft's changes, and a note for each change that had to give way.
pub fn merge(Draft { base, wanted, .. }: &Draft, now: &Workflow) -> (Workflow, Vec<Problem>) {
    let (mut merged, mut notes) = (now.clone(), Vec::new());
    if now.name == base.name {
        merged.name.clone_from(&wanted.name);
    }
    let mut taken = Vec::new();
    for node in &wanted.nodes {
        match (base.node(&node.id), merged.nodes.iter_mut().find(|own| own.id == node.id)) {
            (None, None) => merged.nodes.push(node.clone()),
            (None, Some(_)) => taken.push(&node.id),
            (Some(old), Some(own)) if own.kind == old.kind => notes.extend(merge_node(old, node, own)),
            (Some(old), _) if old != node => {
                notes.push(Problem::of_workflow(format!("“{}” is gone, so it is not changed.", old.title())));
            }
            (Some(_), _) => {}
        }
    }
    let id_is_taken = "The assistant's node of the same name is left out, since you have added this one.";
    notes.extend(taken.iter().map(|id| Problem::of_node(id, id_is_taken)));

    for old in base.nodes.iter().filter(|old| wanted.node(&old.id).is_none()) {
        match now.node(&old.id) {
            Some(own) if *old == (Node { position: old.position, ..own.clone() }) => merged.remove_node(&old.id),
            Some(_) => notes.push(Problem::of_node(&old.id, "You have changed it meanwhile, so it is not removed.")),
            None => {}
        }
    }
    merged.edges.retain(|edge| wanted.has_wire(edge) || !base.has_wire(edge));
    for edge in wanted.edges.iter().filter(|edge| !base.has_wire(edge)) {
        // A wire to a node that never was stays, for the check to find.
        let is_lost = |(id, _): &(&str, &str)| {
            let id = &(*id).into();
            taken.contains(&id) || base.node(id).is_some() && now.node(id).is_none()
        };
        if !edge.ends().iter().any(is_lost) {
            merged.add_wire(edge);
        }
    }
    (merged, notes)
}

fn merge_node(old: &Node, wanted: &Node, own: &mut Node) -> Vec<Problem> {
    if own.label == old.label {
        own.label.clone_from(&wanted.label);
    }
    let (mut notes, edited) = (Vec::new(), own.clone());
    let by_user = differing(&old.config, &edited.config);
    for (setting, _, value) in differing(&old.config, &wanted.config) {
        if by_user.iter().any(|(other, ..)| *other == setting) {
            let title = own.title_of_setting(setting);
            notes.push(Problem::of_setting(
                &own.id,
                setting,
                format!("You have changed {title} meanwhile, so yours is kept."),
            ));
        } else {
            own.set(setting, value);
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::assistant::Consent;
    use crate::workflow::{Edge, NodeId};

    const IDS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

    fn edited(start: &Workflow, by: &str, random: &mut fastrand::Rng) -> Workflow {
        let mut workflow = start.clone();
        for _ in 0..random.usize(..8) {
            let [id, other] = [(); 2].map(|()| NodeId::from(random.choice(IDS).unwrap()));
            let has_other = workflow.node(&other).is_some();
            match (workflow.node_mut(id.as_str()).ok(), random.u8(..4)) {
                (None, _) => workflow.nodes.push(Node::bare(id.as_str(), "ai.prompt", Default::default())),
                (Some(_), 0) => workflow.remove_node(&id),
                (Some(_), 1) if has_other => workflow.add_wire(&Edge { from: id.to_string(), to: other.to_string() }),
                (Some(node), _) => node.set(random.choice(["prompt", "instructions"]).unwrap(), &by.into()),
            }
        }
        workflow
    }

    #[test]
    fn whatever_the_user_has_set_meanwhile_stands_and_no_wire_is_left_loose() {
        let empty: Workflow = serde_json::from_value(json!({ "rowmill": 1, "name": "", "nodes": [] })).unwrap();
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..2000 {
            let base = edited(&edited(&empty, "base", &mut random), "base", &mut random);
            let (wanted, now) = (edited(&base, "assistant", &mut random), edited(&base, "user", &mut random));
            let draft = Draft { base, wanted, consent: Consent { words: String::new(), with_rows: false } };
            let (merged, _) = merge(&draft, &now);
            for node in &now.nodes {
                for (setting, value) in node.config.iter().filter(|(_, value)| *value == "user") {
                    assert_eq!(&merged.node(&node.id).unwrap().config[setting], value);
                }
            }
            assert!(merged.edges.iter().flat_map(Edge::ends).all(|(id, _)| merged.node(&id.into()).is_some()));
            let (alone, notes) = merge(&draft, &draft.base);
            assert!(notes.is_empty() && alone.changes_since(&draft.wanted).is_empty());
        }
    }
}
