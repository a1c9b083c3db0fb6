//! A question's readings as a menu, for a person at a terminal.

use std::io::{IsTerminal, stderr, stdin};

use coincide::data::{Answer, Error, Spelling};
use coincide::render::escape_controls;
use dialoguer::Select;
use dialoguer::console::{Term, truncate_str};

use crate::output::tell;
use crate::spelling::Shell;

/// Returns the chosen reading; none if there is no question, nobody to ask, or the person declines.
pub fn ask(error: &Error) -> Option<Answer> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let question =
        error.question().filter(|_| stdin().is_terminal() && stderr().is_terminal() && !is_dumb)?;
    tell(&format!("{}{}", error.place(), error.problem().spelled(&Shell)));
    let terminal = Term::stderr();
    let width = usize::from(terminal.size().1).saturating_sub(3);
    let item = |answer: &Answer| {
        let line = format!("{}  ({})", answer.description(), Shell.settings(&answer.options.settings()));
        truncate_str(&escape_controls(&line), width, "…").into_owned()
    };
    let menu =
        Select::new().with_prompt("How should it be read? Arrows and Enter choose; Esc stops").report(false);
    let choice = menu.items(question.answers.iter().map(item)).default(0).interact_on_opt(&terminal);
    // Ctrl-C leaves the menu with the cursor hidden.
    let _ = terminal.show_cursor();
    question.answers.get(choice.ok()??).cloned()
}
