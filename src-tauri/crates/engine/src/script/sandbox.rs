//! One QuickJS runtime, held to its limits.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use regex::Regex;
use rquickjs::context::EvalOptions;
use rquickjs::{
    CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Object, Promise, Runtime, Value,
};

use crate::run::{Control, Halt, Unanswered};

/// Well inside the 2 MiB that the thread has.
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

    fn out_of_time(self) -> Halt {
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
    deadline: Cell<Instant>,
    ending: RefCell<Option<Unanswered>>,
}

impl Watch {
    fn must_end(&self) -> bool {
        let mut ending = self.ending.borrow_mut();
        if self.control.is_halted() {
            ending.get_or_insert(Halt::Stopped.into());
        } else if Instant::now() > self.deadline.get() {
            ending.get_or_insert(self.limits.out_of_time().into());
        }
        ending.is_some()
    }

    /// Does `work` against the clock.
    fn over<'js, T>(&self, ctx: &Ctx<'js>, work: impl FnOnce() -> rquickjs::Result<T>) -> Result<T, Unanswered> {
        self.deadline.set(Instant::now() + self.limits.time);
        let outcome = work().catch(ctx).map_err(|error| self.explain(error));
        // What the script left running belongs to this row, and not to the next.
        while !self.must_end() && ctx.drain_jobs().is_err() {
            ctx.catch();
        }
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
        if message.starts_with("out of memory") {
            return self.limits.out_of_memory().into();
        }
        let message: String = crate::web::mention::shown(&message).chars().take(MAX_MESSAGE_CHARS).collect();
        format!("{}{}.", message.trim_end_matches('.'), place_in(&stack).unwrap_or_default()).into()
    }

    /// The clock stands still meanwhile. A failure can be caught, and anything else ends the script.
    fn fetch(&self, ctx: &Ctx, send: impl FnOnce() -> Result<String, Unanswered>) -> rquickjs::Result<String> {
        if !self.must_end() {
            let began = Instant::now();
            let outcome = send();
            self.deadline.set(self.deadline.get() + began.elapsed());
            match outcome {
                Ok(response) => return Ok(response),
                Err(Unanswered::Failed(reason)) => return Err(Exception::throw_message(ctx, &reason)),
                Err(ending) => self.ending.replace(Some(ending)),
            };
        }
        Err(Exception::throw_message(ctx, "The script was ended"))
    }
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
        match self.start("{}", &Control::default(), |_| Err(Unanswered::NotRun), |_| ()) {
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
        send: impl Fn(&str) -> Result<String, Unanswered> + 'static,
        work: impl FnOnce(Call) -> T,
    ) -> Result<T, Unanswered> {
        let (limits, control) = (self.limits, control.clone());
        let watch = Rc::new(Watch { limits, control, deadline: Instant::now().into(), ending: RefCell::default() });
        let runtime = Runtime::new().map_err(|_| limits.out_of_memory())?;
        runtime.set_memory_limit(limits.megabytes * 1_000_000);
        runtime.set_max_stack_size(STACK_BYTES);
        let context = Context::full(&runtime).map_err(|_| limits.out_of_memory())?;
        let (interrupter, fetcher) = (watch.clone(), watch.clone());
        runtime.set_interrupt_handler(Some(Box::new(move || interrupter.must_end())));
        context.with(|ctx| {
            let run = watch.over(&ctx, || {
                let send = move |ctx: Ctx, request: String| fetcher.fetch(&ctx, || send(&request));
                self.load(&ctx, Function::new(ctx.clone(), send)?, setup)
            })?;
            Ok(work(&|input, index| watch.over(&ctx, || run.call::<_, Promise>((input, index))?.finish())))
        })
    }

    /// Each wrapper shares its first line with the code, so that line numbers are the user's own.
    fn load<'js>(&self, ctx: &Ctx<'js>, send: Function<'js>, setup: &str) -> rquickjs::Result<Function<'js>> {
        let functions = Object::new(ctx.clone())?;
        for (name, code) in &self.functions {
            let source = format!("({}\n)", code.trim_end().trim_end_matches(';'));
            let function = evaluate::<Value>(ctx, &format!("functions.{name}"), source)?.into_function();
            let not_one = || Exception::throw_message(ctx, "Write one function, such as (text) => text.trim()");
            functions.set(name, function.ok_or_else(not_one)?)?;
        }
        let body: Function = evaluate(ctx, "script", format!("(async ({}) => {{{}\n}})", self.parameters, self.code))?;
        evaluate::<Function>(ctx, "harness", HARNESS.to_owned())?.call((send, body, functions, setup))
    }
}
