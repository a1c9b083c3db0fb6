//! The `coincide` command. It translates arguments and prints; the statistics are the library's.

mod args;
mod commands;
mod input;
mod menu;
mod options;
mod output;
mod progress;
mod spelling;
mod threads;

use std::process::ExitCode;

use coincide::Error;

/// Reading a large file with the system's allocator spends a third of its time on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let matches = args::command().get_matches();
    coincide::data::quiet_parser_panics();
    let Err(error) = commands::run(&matches) else { return ExitCode::SUCCESS };
    if output::is_closed_pipe(&error) {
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
