//! dxc's command line, for a copy of dxc that is only a library.
//!
//! It runs as a child process, `<this program> __dxc LIBRARY ARGUMENTS...`, because dxc can abort.

mod arguments;
mod library;

use std::io::Write;
use std::path::Path;

use crate::{platform, progress};
use arguments::Arguments;
use library::DxcLibrary;

pub(crate) const SUBCOMMAND: &str = "__dxc";

/// Returns at once, unless this process was started as the driver.
pub fn run_if_asked() {
    let mut words = std::env::args_os().skip(1);
    if words.next().is_none_or(|word| word != SUBCOMMAND) {
        return;
    }
    let library = words.next().unwrap_or_default();
    let words = words.map(|word| word.to_string_lossy().into_owned());
    let succeeded = run(Path::new(&library), words.collect()).unwrap_or_else(|problem| {
        progress::tell(format_args!("dxc failed : {problem}"));
        false
    });
    platform::exit_at_once(i32::from(!succeeded))
}

fn run(library: &Path, words: Vec<String>) -> Result<bool, String> {
    let library = DxcLibrary::open(library)?;
    if words.iter().any(|word| word == "--version") {
        let (major, minor) = library.version()?;
        print(format!("{}: {major}.{minor}\n", crate::tool::dxc_library()).as_bytes())?;
        return Ok(true);
    }
    let arguments = Arguments::parse(words)?;
    let input = &arguments.input;
    let source = std::fs::read(input).map_err(|error| format!("cannot read {input}: {error}"))?;
    let result = library.compile(&source, &arguments.for_library)?;
    let _ = std::io::stderr().write_all(result.diagnostics);
    let Some(product) = result.product else { return Ok(false) };
    let is_text = arguments.for_library.iter().any(|word| word == "-P" || word == "-ast-dump");
    let product = if is_text { library::text(product) } else { product };
    match &arguments.output {
        Some(path) => std::fs::write(path, product)
            .map_err(|error| format!("cannot write {path}: {error}"))?,
        None => print(product)?,
    }
    Ok(true)
}

fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = std::io::stdout();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| error.to_string())
}
