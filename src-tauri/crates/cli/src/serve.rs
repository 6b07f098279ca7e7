//! `serve`.

use rowmill_engine::table::counted;
use rowmill_engine::{Engine, News, Result, Scheduler};

use crate::{print, runs};

pub async fn serve(engine: &Engine, json: bool) -> Result<()> {
    if engine.has_scheduler()? {
        print::message(
            "The app, or another rowmill serve, is firing this library's triggers. This takes over when that ends.",
        );
    }
    let stop = async {
        asked_to_end().await;
        print::message("Stopping once the calls in flight have finished. Their runs go on at the next launch.");
        tokio::spawn(async {
            asked_to_end().await;
            std::process::exit(crate::Exit::Paused as i32);
        });
    };
    Scheduler::new(engine).serve(stop, |news| tell(engine, news, json)).await;
    Ok(())
}

fn tell(engine: &Engine, news: News, json: bool) {
    match news {
        News::TookOver => {
            let on = counted(engine.count_triggers_on().unwrap_or_default(), "trigger");
            print::message(format!("Serving {}, with {on} on.", engine.home().display()));
        }
        News::Ended(report) if json => print::json(&report),
        News::Ended(report) => {
            print::line(format!("{}: {}", report.name, runs::total(&report)));
            report.message.iter().for_each(|message| print::line(format!("  {message}")));
        }
        News::Stuck { run, reason } => print::message(format!("Run {run} cannot go on: {reason}")),
        News::SwitchedOff { name, reason } => print::message(format!("{name}: {reason}")),
    }
}

/// Ctrl+C, or the signal by which a service is stopped.
async fn asked_to_end() {
    #[cfg(unix)]
    let terminated = async {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok()?.recv().await
    };
    #[cfg(not(unix))]
    let terminated = std::future::pending::<Option<()>>();
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
    }
}
