//! What happens on Ctrl-C, and on any other request to end.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError};

use crate::platform::{self, Family};

pub(crate) struct Cleanup {
    pub families: Vec<Arc<Family>>,
    pub folders: Vec<PathBuf>,
    /// How many threads are inside [`uninterrupted`].
    busy: usize,
    interrupted: bool,
}

static STATE: Mutex<Cleanup> =
    Mutex::new(Cleanup { families: Vec::new(), folders: Vec::new(), busy: 0, interrupted: false });
static LESS_BUSY: Condvar = Condvar::new();

thread_local! {
    static INSIDE: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn state() -> MutexGuard<'static, Cleanup> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs short work either to its end or not at all: an interrupt waits for it, and once one has
/// come, this does not return.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(platform::listen_for_interrupts);
    let _section = (!INSIDE.get()).then(Section::enter);
    work()
}

struct Section;

impl Section {
    fn enter() -> Section {
        halt_if_interrupted(state()).busy += 1;
        INSIDE.set(true);
        Section
    }
}

impl Drop for Section {
    fn drop(&mut self) {
        INSIDE.set(false);
        let mut state = state();
        state.busy -= 1;
        LESS_BUSY.notify_one();
        drop(halt_if_interrupted(state));
    }
}

fn halt_if_interrupted(state: MutexGuard<'_, Cleanup>) -> MutexGuard<'_, Cleanup> {
    if !state.interrupted {
        return state;
    }
    drop(state);
    loop {
        std::thread::park();
    }
}

/// Ends every child and removes every scratch folder. The caller then ends the program.
pub(crate) fn clean_up() {
    let mut state = state();
    state.interrupted = true;
    let state =
        LESS_BUSY.wait_while(state, |state| state.busy > 0).unwrap_or_else(PoisonError::into_inner);
    platform::end(&state.families);
    for folder in &state.folders {
        // Another thread may still be adding a file.
        let _ = (0..5).any(|_| std::fs::remove_dir_all(folder).is_ok());
    }
}
