//! One QuickJS runtime, held to its limits.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use indexmap::IndexMap;
use regex::Regex;
use rquickjs::context::EvalOptions;
use rquickjs::{
    CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Object, Promise, Runtime, Value,
};

use super::clock::Clock;
use super::world::World;
use crate::run::{Control, Halt, Unanswered};
use crate::web::mention;

/// Well inside the 2 MiB of the smallest thread that checks a script.
const STACK_BYTES: usize = 1024 * 1024;
const MAX_MESSAGE_CHARS: usize = 500;
const HARNESS: &str = include_str!("harness.js");

#[derive(Clone, Copy)]
pub struct Limits {
    /// For one call of the script, less the time that it waits for `fetch`.
    pub time: Duration,
    pub megabytes: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { time: Duration::from_secs(3), megabytes: 256 }
    }
}

impl Limits {
    pub(super) fn out_of_memory(self) -> Halt {
        Halt::Failed(format!(
            "The script needs more than its memory limit of {} MB. Have it hold less, or raise the limit.",
            self.megabytes
        ))
    }

    pub(super) fn out_of_time(self) -> Halt {
        Halt::Failed(format!(
            "The script ran past its time limit of {} s. Look for an endless loop, or raise the limit.",
            self.time.as_secs_f64()
        ))
    }
}

#[derive(Default)]
pub struct Program {
    /// The body of an async function.
    pub code: String,
    pub parameters: &'static str,
    /// The code of each saved function, by name.
    pub functions: IndexMap<String, String>,
    pub limits: Limits,
}

/// Runs the script on some JSON and a row's position, and gives the JSON that the harness makes.
pub type Call<'a> = &'a dyn Fn(&str, usize) -> Result<String, Unanswered>;

/// Decides when a script must end, in a way that it cannot catch.
struct Watch {
    limits: Limits,
    control: Control,
    clock: Clock,
    ending: RefCell<Option<Unanswered>>,
}

impl Watch {
    fn must_end(&self) -> bool {
        let mut ending = self.ending.borrow_mut();
        *ending = ending.take().or_else(|| self.clock.verdict(self.limits, &self.control).map(Unanswered::Halted));
        ending.is_some()
    }

    /// Does `work` against the clock.
    fn over<'js, T>(&self, ctx: &Ctx<'js>, work: impl FnOnce() -> rquickjs::Result<T>) -> Result<T, Unanswered> {
        self.clock.start(self.limits.time);
        let outcome = work().catch(ctx).map_err(|error| self.explain(error));
        // What the script left running belongs to this row, and not to the next.
        while !self.must_end() && ctx.drain_jobs().is_err() {
            ctx.catch();
        }
        self.clock.stop();
        self.ending.take().map_or(outcome, Err)
    }

    fn explain(&self, error: CaughtError) -> Unanswered {
        let (message, stack) = match error {
            CaughtError::Exception(error) => (error.message().unwrap_or_default(), error.stack().unwrap_or_default()),
            // With no memory left to make an error of, QuickJS throws null.
            CaughtError::Value(value) if value.is_null() => return self.limits.out_of_memory().into(),
            CaughtError::Error(rquickjs::Error::Allocation) => return self.limits.out_of_memory().into(),
            CaughtError::Value(value) => (value.get().map(|Coerced(text)| text).unwrap_or_default(), String::new()),
            CaughtError::Error(rquickjs::Error::WouldBlock) => ("It waits for ever".to_owned(), String::new()),
            CaughtError::Error(error) => (error.to_string(), String::new()),
        };
        if message.starts_with("out of memory") || message == "string too long" {
            return self.limits.out_of_memory().into();
        } else if message.starts_with("Maximum call stack") {
            let place = place_in(&stack).unwrap_or_default();
            return Halt::Failed(format!(
                "The script ran out of stack{place}. Look for a function that calls itself without end."
            ))
            .into();
        }
        format!("{}{}.", shortened(&message).trim_end_matches('.'), place_in(&stack).unwrap_or_default()).into()
    }

    /// The clock stands still meanwhile. A failure can be caught, and anything else ends the script.
    fn fetch(&self, ctx: &Ctx, send: impl FnOnce() -> Result<String, Unanswered>) -> rquickjs::Result<String> {
        if !self.must_end() {
            let left = self.clock.stop();
            let outcome = send();
            self.clock.start(left);
            match outcome {
                Ok(response) => return Ok(response),
                Err(Unanswered::Failed(reason)) => return Err(Exception::throw_message(ctx, &reason)),
                Err(ending) => self.ending.replace(Some(ending)),
            };
        }
        Err(Exception::throw_message(ctx, "The script was ended"))
    }
}

fn shortened(text: &str) -> String {
    mention::shown(text).chars().take(MAX_MESSAGE_CHARS).collect()
}

/// The innermost line of the user's own code in a stack trace.
fn place_in(stack: &str) -> Option<String> {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\(|at )(script|functions\.\w+):(\d+)").expect("the pattern is valid"));
    Some(match FRAME.captures(stack)?.extract().1 {
        ["script", line] => format!(" (line {line})"),
        [function, line] => format!(" (line {line} of {function})"),
    })
}

fn evaluate<'js, T: rquickjs::FromJs<'js>>(ctx: &Ctx<'js>, name: &str, source: String) -> rquickjs::Result<T> {
    let mut options = EvalOptions::default();
    options.filename = Some(name.to_owned());
    ctx.eval_with_options(source, options)
}

impl Program {
    /// Finds what keeps the code from being read.
    pub fn check(&self) -> Result<(), String> {
        match self.start("{}", &Control::default(), &Clock::default(), None, |_| ()) {
            Err(Unanswered::Failed(reason) | Unanswered::Halted(Halt::Failed(reason))) => {
                Err(format!("The code cannot be read: {reason}"))
            }
            _ => Ok(()),
        }
    }

    /// Makes a sandbox, with `setup` for its harness, and lends it to `work`.
    pub fn start<T>(
        &self,
        setup: &str,
        control: &Control,
        clock: &Clock,
        world: Option<Rc<World>>,
        work: impl FnOnce(Call) -> T,
    ) -> Result<T, Unanswered> {
        let (limits, control) = (self.limits, control.clone());
        let watch = Rc::new(Watch { limits, control, clock: clock.clone(), ending: RefCell::default() });
        let runtime = Runtime::new().map_err(|_| limits.out_of_memory())?;
        runtime.set_memory_limit(limits.megabytes * 1_000_000);
        runtime.set_max_stack_size(STACK_BYTES);
        let context = Context::full(&runtime).map_err(|_| limits.out_of_memory())?;
        let (interrupter, fetcher) = (watch.clone(), watch.clone());
        runtime.set_interrupt_handler(Some(Box::new(move || interrupter.must_end())));
        context.with(|ctx| {
            let run = watch.over(&ctx, || {
                let host = Object::new(ctx.clone())?;
                if let Some(world) = world {
                    let logger = world.clone();
                    let send = move |ctx: Ctx, request: String| fetcher.fetch(&ctx, || world.fetch(&request));
                    host.set("send", Function::new(ctx.clone(), send)?)?;
                    host.set("log", Function::new(ctx.clone(), move |line: String| logger.log(&shortened(&line)))?)?;
                }
                self.load(&ctx, host, setup)
            })?;
            Ok(work(&|input, index| watch.over(&ctx, || run.call::<_, Promise>((input, index))?.finish())))
        })
    }

    /// Each wrapper shares its first line with the code, so that line numbers are the user's own.
    fn load<'js>(&self, ctx: &Ctx<'js>, host: Object<'js>, setup: &str) -> rquickjs::Result<Function<'js>> {
        let functions = Object::new(ctx.clone())?;
        for (name, code) in &self.functions {
            let source = format!("({}\n)", code.trim_end().trim_end_matches(';'));
            let function = evaluate::<Value>(ctx, &format!("functions.{name}"), source)?.into_function();
            let not_one = || Exception::throw_message(ctx, "Write one function, such as (text) => text.trim()");
            functions.set(name, function.ok_or_else(not_one)?)?;
        }
        let body: Function = evaluate(ctx, "script", format!("(async ({}) => {{{}\n}})", self.parameters, self.code))?;
        evaluate::<Function>(ctx, "harness", HARNESS.to_owned())?.call((host, body, functions, setup))
    }
}
