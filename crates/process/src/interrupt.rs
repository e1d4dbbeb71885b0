//! What happens on Ctrl-C, SIGTERM and SIGHUP.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};

use libc::{SIGHUP, SIGINT, SIGTERM, c_int};
use signal_hook::iterator::Signals;

pub(crate) struct State {
    pub groups: Vec<u32>,
    pub folders: Vec<PathBuf>,
    /// How many threads are inside [`uninterrupted`].
    busy: usize,
    interrupted: bool,
}

static STATE: Mutex<State> =
    Mutex::new(State { groups: Vec::new(), folders: Vec::new(), busy: 0, interrupted: false });
static LESS_BUSY: Condvar = Condvar::new();

thread_local! {
    static INSIDE: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs short work either to its end or not at all: an interrupt waits for it, and once one has
/// come, this does not return.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(listen);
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

fn halt_if_interrupted(state: MutexGuard<'_, State>) -> MutexGuard<'_, State> {
    if !state.interrupted {
        return state;
    }
    drop(state);
    loop {
        std::thread::park();
    }
}

fn listen() {
    // `nohup` asks for SIGHUP to stay ignored.
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))
        .expect("these signals can be caught");
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn clean_up() {
    let mut state = state();
    state.interrupted = true;
    let state =
        LESS_BUSY.wait_while(state, |state| state.busy > 0).unwrap_or_else(PoisonError::into_inner);
    crate::guard::end(&state.groups);
    for folder in &state.folders {
        // Another thread may still be adding a file.
        let _ = (0..5).any(|_| std::fs::remove_dir_all(folder).is_ok());
    }
}
