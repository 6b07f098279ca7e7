//! `budget`.

use rowmill_engine::{Engine, Result, Settings, Usd};
use serde_json::json;

use crate::arguments::Budget;
use crate::print;

pub fn manage(engine: &Engine, cap: Option<Budget>, allowance: Option<Budget>, json: bool) -> Result<()> {
    let old = engine.settings()?;
    let settings = Settings {
        cap_usd: cap.map_or(old.cap_usd, |Budget(cap)| cap),
        allowance_usd: allowance.map_or(old.allowance_usd, |Budget(allowance)| allowance),
    };
    if settings != old {
        engine.save_settings(&settings)?;
    }
    let spent = engine.spending(None, 1)?.this_month_usd;
    if json {
        print::json(
            &json!({ "capUsd": settings.cap_usd, "allowanceUsd": settings.allowance_usd, "thisMonthUsd": spent }),
        );
    } else {
        let [cap, allowance] = [settings.cap_usd, settings.allowance_usd]
            .map(|limit: Option<Usd>| limit.map_or("none".to_owned(), |limit| limit.to_string()));
        print::line(format!("Cap on each run: {cap}\nMonthly allowance: {allowance}\nSpent this month: {spent}"));
    }
    Ok(())
}
