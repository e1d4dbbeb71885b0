//! `completions`: prints a completion script.

use anyhow::Result;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  shaderport completions bash > ~/.local/share/bash-completion/completions/shaderport
  shaderport completions fish > ~/.config/fish/completions/shaderport.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args) -> Result<()> {
    // clap_complete panics when it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::interface(), "shaderport", &mut script);
    print!("{}", String::from_utf8(script)?);
    Ok(())
}
