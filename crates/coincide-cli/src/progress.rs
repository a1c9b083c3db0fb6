//! A progress bar on standard error, if that is a terminal and the work proves long.

use std::io::IsTerminal;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct Bar {
    bar: ProgressBar,
    start: Instant,
    shown: Once,
}

impl Bar {
    pub fn new(message: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:30} {percent}%").expect("a valid template");
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style);
        Self { bar: bar.with_message(message), start: Instant::now(), shown: Once::new() }
    }

    pub fn is_shown(&self) -> bool {
        std::io::stderr().is_terminal()
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub fn step(&self, steps: u64) {
        if self.start.elapsed() > PATIENCE {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(steps);
    }
}

impl coincide::Progress for Bar {
    fn expect(&self, steps: u64) {
        self.bar.inc_length(steps);
    }

    fn advance(&self) {
        self.step(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}
