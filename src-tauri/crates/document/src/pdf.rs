//! PDFs. A bad one can make the library loop, or exhaust the stack or memory, and no thread can be
//! stopped or recover from that. So the program starts a copy of itself to read each.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::OnceLock;
use std::time::Duration;

use crate::{Error, MAX_TEXT_BYTES};

pub const TIME_LIMIT: Duration = Duration::from_secs(20);
#[cfg(target_os = "linux")]
const MEMORY_LIMIT_BYTES: u64 = 2_000_000_000;

const ARGUMENT: &str = "--print-pdf-text";
/// Exit codes of the copy, beside 0 for a line of scanned pages and then the text. With `REFUSED`, it prints the cause.
const REFUSED: i32 = 10;
const TOO_SLOW: i32 = 11;
const TOO_MUCH_TEXT: i32 = 12;

/// This program, once it is known to answer to `ARGUMENT`.
static READER: OnceLock<Option<PathBuf>> = OnceLock::new();

/// To be called first in `main`. In a copy that was started to read a PDF, it does so and never
/// returns. A program that does not call it reads PDFs itself, with no limit on time or memory.
pub fn serve_if_asked() {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [argument, path] if argument == ARGUMENT => process::exit(serve(Path::new(path))),
        _ => drop(READER.set(std::env::current_exe().ok())),
    }
}

fn serve(path: &Path) -> i32 {
    // The copy keeps its own time, so that it ends even if the program that started it is gone.
    std::thread::spawn(|| {
        std::thread::sleep(TIME_LIMIT);
        process::exit(TOO_SLOW);
    });
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        for (resource, limit) in [(Resource::Data, MEMORY_LIMIT_BYTES), (Resource::Core, 0)] {
            // It fails only where a lower limit is already in force.
            let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
        }
    }
    let (code, output) = match extract(path) {
        Ok((text, _)) if text.len() > MAX_TEXT_BYTES => return TOO_MUCH_TEXT,
        Ok((text, scanned)) => {
            (0, scanned.iter().map(|page| format!("{page} ")).chain(["\n".to_owned(), text]).collect())
        }
        Err(cause) => (REFUSED, cause),
    };
    let mut out = std::io::stdout();
    out.write_all(output.as_bytes()).and_then(|()| out.flush()).map_or(1, |()| code)
}

fn extract(path: &Path) -> Result<(String, Vec<u32>), String> {
    match std::panic::catch_unwind(|| crate::pdf_pages::read(path)) {
        Ok(read) => read.map_err(|error| error.to_string()),
        Err(_) => Err("its fonts or pages make no sense".to_owned()),
    }
}

/// The text, and the scanned pages.
pub fn text(path: &Path) -> Result<(String, Vec<u32>), Error> {
    let Some(Some(program)) = READER.get() else { return extract(path).map_err(Error::Damaged) };
    // Keys may be in the environment. Libraries, and Windows itself, are found through these.
    let needed = ["LD_LIBRARY_PATH", "SystemRoot"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let copy = Command::new(program).arg(ARGUMENT).arg(path).env_clear().envs(needed).output()?;
    let output = String::from_utf8_lossy(&copy.stdout).into_owned();
    match copy.status.code() {
        Some(0) => {
            let (scanned, text) = output.split_once('\n').unwrap_or_default();
            Ok((text.to_owned(), scanned.split(' ').filter_map(|page| page.parse().ok()).collect()))
        }
        Some(REFUSED) => Err(Error::Damaged(output)),
        Some(TOO_SLOW) => Err(Error::TooSlow),
        Some(TOO_MUCH_TEXT) => Err(Error::TooMuchText),
        _ => Err(Error::damaged("reading it took too much memory")),
    }
}
