//! A question's readings as a menu, for a person at a terminal.

use std::io::{IsTerminal, stderr, stdin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use coincide::data::{Answer, Error, Spelling};
use coincide::render::escape_controls;
use dialoguer::Select;
use dialoguer::console::{Term, truncate_str};
use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use crate::output::tell;
use crate::spelling::Shell;

static IS_OVER: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Returns the chosen reading; none if there is no question, nobody to ask, or the person declines.
pub fn ask(error: &Error) -> Option<Answer> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if is_dumb || !stdin().is_terminal() || !stderr().is_terminal() {
        return None;
    }
    let question = error.question()?;
    tell(&format!("{}{}", error.place(), error.problem().spelled(&Shell)));
    let terminal = Term::stderr();
    let width = (2 * usize::from(terminal.size().1)).saturating_sub(4);
    let item = |answer: &Answer| {
        let line = format!("{}  ({})", Shell.settings(&answer.options.settings()), answer.description());
        truncate_str(&escape_controls(&line), width, "…").into_owned()
    };
    let menu = Select::new()
        .with_prompt("How should it be read? Arrows and Enter choose; Esc stops")
        .report(false)
        .clear(false);
    // Ctrl-C is held back until the cursor is shown again.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    IS_OVER.store(false, Ordering::Relaxed);
    flag::register_conditional_default(SIGINT, IS_OVER.clone()).ok()?;
    flag::register(SIGINT, is_interrupted.clone()).ok()?;
    let choice = menu.items(question.answers.iter().map(item)).default(0).interact_on_opt(&terminal);
    let _ = terminal.show_cursor();
    IS_OVER.store(true, Ordering::Relaxed);
    if is_interrupted.load(Ordering::Relaxed) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
    question.answers.get(choice.ok()??).cloned()
}
