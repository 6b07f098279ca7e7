//! Files that are made from the Rust source. `UPDATE=1 cargo test generated` writes them anew.

use std::collections::BTreeMap;
use std::path::Path;

use rowmill_engine::table::ColumnProfile;
use rowmill_engine::*;
use ts_rs::{Config, TS, TypeVisitor};

fn assert_current(path: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).is_ok_and(|text| text == expected);
    assert!(is_current, "{} is out of date. Run UPDATE=1 cargo test generated.", path.display());
}

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1.insert(T::ident(&self.0), format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0)));
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_editors_types_match_the_engines() {
    let mut types = Declarations(Config::from_env(), BTreeMap::new());
    macro_rules! visit {
        ($($name:ty),*) => { $(types.visit::<$name>();)* };
    }
    visit!(Workflow, WorkflowEntry, KindInfo, Outline, Preview, RunRequest, Progress, Spending, Settings, Estimate);
    visit!(TableRef, RowQuery, RowWindow, RowDetail, ColumnProfile, Provider, ProviderEntry, ModelEntry, Preset);
    visit!(ProviderKindInfo, PriceList, BuiltInEntry, TemplateEntry, Suggestion, Function);
    visit!(EconomyRequest, EconomyQuote, Economies);

    visit!(View, ColumnValues, Judgement);
    visit!(TriggerStatus, TriggerTerms, WorkflowMap, Activity);
    visit!(RecordTable, RecordEdit, TableEdit, RecordDetail, RecordLabels, RunChanges, Undone);
    visit!(ImportSource, RecordImport, Imported);
    visit!(Comparison, AssistRequest, Assistance);
    visit!(NamedSecret, SavedFunction, McpEntry, McpConnection);
    visit!(BaseEntry, BaseContents, Hit, Updated);
    visit!(NamedSecret, SavedFunction);
    visit!(InboxEntry, AskView);
    visit!(Shelf, Export, TypedKey, Choices, ImportReview, Versions, ChangeView, Storage);
    let declarations: Vec<String> = types.1.into_values().collect();
    assert_current(
        "ui/src/api/types.ts",
        &format!("// Made from the Rust types by tests/engine/generated.rs.\n\n{}", declarations.join("\n")),
    );
}

#[test]
fn the_node_reference_matches_the_kinds() {
    let pages: Vec<String> = kinds().iter().map(ToString::to_string).collect();
    let heading = "# Nodes\n\nThis page is made from the source, and `rowmill nodes` prints the same. Every example runs as a test.\n";
    assert_current("docs/nodes.md", &format!("{heading}\n{}", pages.join("\n")));
}

#[test]
fn the_function_reference_matches_the_functions() {
    let line = |f: &Function| format!("| `{}` | {} | `{}` | {} |\n", f.signature, f.help, f.example, f.result);
    let heading = "# Functions\n\nFor [formulas and templates](expressions.md), in capitals or in small letters, except IF. A null number or date \
                   makes the result null.\nThis page is made from the source, and every example runs as a test.\n\n\
                   | Function | Gives | Example | Result |\n|---|---|---|---|\n";
    assert_current("docs/functions.md", &format!("{heading}{}", functions().map(line).collect::<String>()));
}

#[test]
fn the_published_schema_matches_the_file_format() {
    assert_current("docs/workflow.schema.json", &format!("{:#}\n", file_schema()));
}
