//! Shows on a terminal that work goes on, once nothing has been printed for a second.

use std::io::IsTerminal;
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::context::Context;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// There is one spinner, however many pieces of work run side by side or in turn.
struct Spinner {
    activities: Vec<&'static str>,
    silent_since: Instant,
    bar: Option<ProgressBar>,
}

static STATE: LazyLock<Mutex<Spinner>> = LazyLock::new(|| {
    Mutex::new(Spinner { activities: Vec::new(), silent_since: Instant::now(), bar: None })
});

fn state() -> MutexGuard<'static, Spinner> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A piece of work that the spinner stands for until this value is dropped.
pub struct Working(());

/// Starts a piece of work, unless no spinner can be shown. `activity` is a word such as `translating`.
pub fn working(context: &Context, activity: &'static str) -> Option<Working> {
    static TICKER: Once = Once::new();
    if context.quiet || !std::io::stderr().is_terminal() {
        return None;
    }
    state().activities.push(activity);
    TICKER.call_once(|| {
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(TICK);
                state().tick();
            }
        });
    });
    Some(Working(()))
}

/// Starts the spinner for a build. An install shows progress of its own, so the tools are found first.
pub fn translating(context: &Context) -> anyhow::Result<Option<Working>> {
    crate::tools::Tools::ensure(context, &crate::pipeline::TOOLS)?;
    Ok(working(context, "translating"))
}

impl Drop for Working {
    fn drop(&mut self) {
        let mut state = state();
        state.activities.pop();
        if state.activities.is_empty() {
            state.clear();
        }
    }
}

/// Takes the spinner away while something is printed.
pub(super) fn around<T>(print: impl FnOnce() -> T) -> T {
    let mut state = state();
    state.clear();
    state.silent_since = Instant::now();
    print()
}

impl Spinner {
    fn tick(&mut self) {
        if let Some(activity) = self.activities.first()
            && self.silent_since.elapsed() > PATIENCE
        {
            self.bar
                .get_or_insert_with(|| ProgressBar::new_spinner().with_message(*activity))
                .tick();
        }
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}
