use std::sync::Arc;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::ports::{Branch, ERROR, InputPort, OTHERWISE, is_reserved};
use crate::kind::{About, Category, Example, Fork, Kind, Step};

#[derive(Deserialize, JsonSchema)]
pub struct Switch {
    /// What to compare with the cases, such as {{ row.category }}.
    #[schemars(title = "Value", extend("x-widget" = "line"))]
    value: String,
    /// Tried in order, and each is a port. Letter case and spacing do not matter, and /…/ is a regular expression.
    #[serde(default)]
    #[schemars(title = "Cases", extend("x-widget" = "list"))]
    cases: Vec<String>,
}

enum Case {
    Text(String),
    Pattern(Regex),
}

impl Kind for Switch {
    const ABOUT: About = About {
        kind: "flow.switch",
        title: "Switch",
        description: "Sends each row down the branch of the first case that its value matches. No model is asked.",
        category: Category::Flow,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[OTHERWISE, ERROR],
        built_in: false,
        examples: &[Example {
            title: "By topic",
            config: r#"{ "value": "{{ row.topic }}", "cases": ["Late delivery", "/^bill/"] }"#,
            input: "id,topic\n1, late  DELIVERY\n2,Billing\n3,Other\n",
            replies: &[],
            port: "Late delivery",
            output: "id,topic\n1, late  DELIVERY\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let typed: Vec<&str> = self.cases.iter().map(|case| case.trim()).filter(|case| !case.is_empty()).collect();
        let branch = |case: &&str| Branch {
            label: case.to_string(),
            ..Branch::new(if is_reserved(case) { format!("case:{case}") } else { case.to_string() })
        };
        let branches: Vec<_> = typed.iter().map(branch).chain([Branch::new(OTHERWISE)]).collect();
        scope.offer_names(true);
        scope.predict_branches(scope.input().as_ref(), &branches);
        scope.summarise(format!("Switch on {}", self.value.trim_matches(['{', '}', ' ']).replace("row.", "")));
        let cases = scope.accept("cases", parse(&typed));
        let expression = match self.value.trim() {
            "" => scope.refuse(Some("value"), "Choose the value to switch on."),
            value if value.contains("{{") => scope.template("value", value),
            value => scope.formula("value", value),
        };
        let cases = cases?;
        let position = move |value: &str| {
            let folded = fold(value);
            let matches = |case: &Case| match case {
                Case::Text(text) => *text == folded,
                Case::Pattern(pattern) => pattern.is_match(value.trim()),
            };
            cases.iter().position(matches).unwrap_or(cases.len())
        };
        Some(Arc::new(Fork {
            expression: expression?,
            branches,
            pick: Box::new(move |value| Ok(position(&value.text()?))),
        }))
    }
}

fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn parse(typed: &[&str]) -> Result<Vec<Case>, String> {
    if typed.len() < 2 {
        return Err("List at least two cases.".to_owned());
    }
    let case = |(position, case): (usize, &&str)| match case.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        _ if typed[..position].iter().any(|earlier| fold(earlier) == fold(case)) => {
            Err(format!("The case \"{case}\" is listed twice."))
        }
        Some(pattern) => {
            (RegexBuilder::new(pattern).case_insensitive(true).build().map(Case::Pattern)).map_err(|error| {
                format!(
                    "{case} is not a valid regular expression: {}.",
                    error.to_string().rsplit("error: ").next().unwrap_or_default()
                )
            })
        }
        None => Ok(Case::Text(fold(case))),
    };
    typed.iter().enumerate().map(case).collect()
}
