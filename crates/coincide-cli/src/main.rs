//! The `coincide` command. It translates arguments and prints; the statistics are the library's.

mod args;
mod commands;
mod input;
mod menu;
mod options;
mod output;
mod progress;
mod spelling;

use std::io::ErrorKind;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use coincide::Error;

/// Reading a large file with the system's allocator spends a third of its time on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static HELD_PANIC: Mutex<String> = Mutex::new(String::new());

fn main() -> ExitCode {
    let matches = args::command().get_matches();
    quiet_parser_panics();
    let Ok(outcome) = std::panic::catch_unwind(AssertUnwindSafe(|| commands::run(&matches))) else {
        output::tell(&format!(
            "error: this is a fault in coincide itself. {}",
            HELD_PANIC.lock().unwrap_or_else(PoisonError::into_inner)
        ));
        return ExitCode::from(101);
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    match error.chain().next().and_then(|outermost| outermost.downcast_ref::<Error>()) {
        Some(error) => output::tell(&format!("error: {}", error.spelled(&spelling::Shell))),
        None => output::tell(&format!("error: {error:#}")),
    }
    ExitCode::from(match error.downcast_ref() {
        Some(Error::Usage { .. }) => 2,
        Some(Error::Interrupted) => 130,
        _ if error.is::<commands::Shortfall>() => 3,
        _ => 1,
    })
}

/// The parsers of workbooks and Parquet panic on some damaged files. The reader turns that into an
/// error, so a panic's own message is held back until it proves to be ours.
fn quiet_parser_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if input::is_reading() {
            *HELD_PANIC.lock().unwrap_or_else(PoisonError::into_inner) = panic.to_string();
        } else {
            usual(panic);
        }
    }));
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io = match error.downcast_ref() {
        Some(Error::Write(error)) => Some(error),
        _ => error.downcast_ref::<std::io::Error>(),
    };
    io.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
