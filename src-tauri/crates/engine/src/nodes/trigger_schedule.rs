use std::sync::Arc;

use jiff::Timestamp;
use rowmill_table::Table;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::check::Scope;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::share::Need;
use crate::trigger::{Cause, Cue, Timetable};
use crate::workflow::MAIN;

const TIMES_SHOWN: usize = 4;

impl Kind for Timetable {
    const ABOUT: About = About {
        kind: "trigger.schedule",
        title: "On a timetable",
        description: "Starts the workflow at set times, and needs no wire. A time that is missed runs once at the next launch.",
        category: Category::Trigger,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "Run by hand, it gives the latest time that was due",
            r#"{ "repeat": "week", "days": ["monday"], "at": "09:00", "until": "2025-12-31" }"#,
            "",
            "date,time\n2025-12-29,09:00\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let calendar = self.calendar().map_err(|(setting, fault)| scope.problem(Some(setting), fault)).ok()?;
        let written = |time: Timestamp, format| calendar.zone.to_datetime(time).strftime(format).to_string();
        let now = Timestamp::now();
        let next: Vec<_> =
            calendar.after(now).take(TIMES_SHOWN).map(|time| written(time, "%A %-d %B %Y, %H:%M")).collect();
        scope.summarise(format!("Starts {self}"));
        scope.detail(if next.is_empty() {
            "It has no times left.".to_owned()
        } else {
            format!("Next times:\n{}", next.join("\n"))
        });

        let due = match scope.cause() {
            Some(Cause::Schedule { due }) => *due,
            _ => calendar.latest(now).unwrap_or(now),
        };
        scope.depends_on(&due);
        let [date, time] = ["%F", "%H:%M"].map(|format| written(due, format));
        scope.waits_for(Cue::Schedule(self.clone()));
        scope.give_payload(Table::of_texts(scope.node().as_str(), [("date", Some(&*date)), ("time", Some(&*time))]))
    }

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        let when = Timetable::deserialize(config).map_or("on a timetable".to_owned(), |table| table.to_string());
        vec![("repeat", Need::Trigger(when))]
    }
}
