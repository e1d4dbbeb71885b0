//! What an install shows while it runs. All of it goes to standard error.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};

use crate::variable;

/// The names under which curl saves a body and its headers.
pub const DOWNLOAD: &str = "download.part";
pub const HEADERS: &str = "headers.txt";
/// How the clients name a file that is arriving.
const ARRIVING: [&str; 4] = [".part", ".whl", ".conda", ".tgz"];

const TICK: Duration = Duration::from_millis(100);
/// The pause between two plain lines about one download.
const PAUSE: Duration = Duration::from_secs(2);

/// How much an install shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loudness {
    /// Show no progress.
    pub quiet: bool,
    /// Show each installer's command line.
    pub verbose: bool,
}

/// Prints a line, even under `--quiet`. An install goes on when nobody is listening.
pub fn tell(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

impl Loudness {
    /// Prints a line of progress, unless `--quiet`.
    pub(crate) fn say(self, line: impl Display) {
        if !self.quiet {
            tell(line);
        }
    }

    /// A bar of `steps` steps, or a spinner, until it is dropped. Off a terminal it is one plain line.
    pub(crate) fn show(self, activity: &str, steps: Option<usize>) -> ProgressBar {
        let bar = steps.map_or_else(ProgressBar::new_spinner, |it| ProgressBar::new(it as u64));
        if self.quiet || self.verbose || variable("NO_COLOR").is_some() || bar.is_hidden() {
            self.say(format_args!("  {activity}"));
            return ProgressBar::hidden();
        }
        let template = match steps {
            Some(_) => "  {prefix} {bar:24} {pos}/{len} {elapsed}",
            None => "  {prefix} {spinner} {elapsed} {msg}",
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        bar.set_prefix(activity.to_owned());
        bar.enable_steady_tick(TICK);
        bar.with_finish(ProgressFinish::AndClear)
    }
}

/// Runs a client, and meanwhile shows how many bytes it has saved in `folder`.
pub fn downloading<T: Send>(
    loudness: Loudness,
    what: &str,
    folder: &Path,
    client: impl FnOnce() -> T + Send,
) -> T {
    let spinner = loudness.show(&format!("fetching {what}"), None);
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let client = scope.spawn(move || {
            let _until_it_ends = running;
            client()
        });
        let (mut shown, mut shown_at, mut is_over) = (0, Instant::now(), false);
        while !is_over {
            is_over = finished.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout);
            let bytes = bytes_saved(folder);
            let is_due = !spinner.is_hidden() || is_over || shown_at.elapsed() > PAUSE;
            if bytes <= shown || !is_due {
                continue;
            }
            (shown, shown_at) = (bytes, Instant::now());
            let whole = announced_size(folder).map(|size| format!(" of {}", DecimalBytes(size)));
            let amount = format!("{}{}", DecimalBytes(bytes), whole.unwrap_or_default());
            match spinner.is_hidden() {
                true => loudness.say(format_args!("    {amount}")),
                false => spinner.set_message(amount),
            }
        }
        client.join().expect("running a client cannot panic")
    })
}

fn bytes_saved(folder: &Path) -> u64 {
    let mut bytes = 0;
    for file in walkdir::WalkDir::new(folder).max_depth(6).into_iter().flatten() {
        let name = file.file_name().to_string_lossy();
        if ARRIVING.iter().any(|ending| name.ends_with(ending)) {
            // On Windows the size in a folder's listing lags behind.
            bytes += std::fs::metadata(file.path()).map_or(0, |file| file.len());
        }
    }
    bytes
}

/// The size that the last response announces. Those before it are redirections.
fn announced_size(folder: &Path) -> Option<u64> {
    let headers = std::fs::read_to_string(folder.join(HEADERS)).ok()?.to_ascii_lowercase();
    let last = headers.trim_end().rsplit("\r\n\r\n").next()?;
    last.lines().find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok())
}
