//! What an install shows while it runs. All of it goes to standard error.

use std::fmt::Display;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Settings;
use crate::settings::variable;

pub fn say(settings: &Settings, line: impl Display) {
    if !settings.quiet {
        eprintln!("{line}");
    }
}

/// A bar of `steps` steps, or a spinner, until it is dropped. Off a terminal it is one plain line.
pub fn show(settings: &Settings, activity: &str, steps: Option<usize>) -> ProgressBar {
    let bar = steps.map_or_else(ProgressBar::new_spinner, |steps| ProgressBar::new(steps as u64));
    if settings.quiet || settings.verbose || variable("NO_COLOR").is_some() || bar.is_hidden() {
        say(settings, format_args!("  {activity}"));
        return ProgressBar::hidden();
    }
    let template = match steps {
        Some(_) => "  {msg} {bar:24} {pos}/{len} {elapsed}",
        None => "  {msg} {spinner} {elapsed}",
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    bar.set_message(activity.to_owned());
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}
