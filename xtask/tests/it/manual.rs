//! The manual's links, its length, and its page of commands. `archives::web::docs` runs its examples.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Arg, Command};
use regex_lite::Regex;

use crate::support::workspace;

fn pages(folder: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(workspace().join(folder))
        .into_iter()
        .map(|it| it.unwrap().into_path());
    files.filter(|path| path.extension() == Some("md".as_ref())).collect()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere_and_the_readme_leads_to_every_page() {
    let (link, code) = (
        Regex::new(r"\]\(([^)#]*)#?([^)]*)\)").unwrap(),
        Regex::new("(?s)```.*?```|`[^`]*`").unwrap(),
    );
    let readme = read(&workspace().join("README.md"));
    let mut broken = Vec::new();
    for page in
        ["README.md", "CHANGELOG.md", "docs", "examples/README.md"].into_iter().flat_map(pages)
    {
        for found in link.captures_iter(&code.replace_all(&read(&page), "")) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_anchor =
                || found[2].is_empty() || anchors(&read(&target)).iter().any(|it| *it == found[2]);
            if !(found[1].starts_with("https:") || target.exists() && has_anchor()) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
    for page in pages("docs") {
        let path = page.strip_prefix(workspace()).unwrap().to_str().unwrap().replace('\\', "/");
        assert!(readme.contains(&format!("({path})")), "the README does not lead to {path}");
    }
}

#[test]
fn the_readme_and_the_guides_are_short() {
    let first_pages = ["README.md", "docs/guides"].into_iter().flat_map(pages);
    let words: usize = first_pages.map(|page| read(&page).split_whitespace().count()).sum();
    assert!((1000..5000).contains(&words), "they have {words} words");
}

fn table<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    let row = |argument: &Arg| {
        let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        if argument.get_action().takes_values() {
            let choices = Vec::from_iter(
                argument.get_possible_values().iter().map(|it| it.get_name().to_owned()),
            );
            if !choices.is_empty() {
                help += &format!(" [one of: {}]", choices.join(", "));
            }
            help.extend(
                argument
                    .get_default_values()
                    .iter()
                    .map(|it| format!(" [default: {}]", it.display())),
            );
        }
        let short = argument.get_short().filter(|_| argument.get_long().is_some());
        let short = short.map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
        let help = help.replace('*', "\\*").replace('<', "\\<");
        format!("| {short}`{argument}` | {} |\n", help.trim().replace('|', "\\|"))
    };
    let rows: String = arguments.map(row).collect();
    if rows.is_empty() { rows } else { format!("| Argument | Meaning |\n|---|---|\n{rows}\n") }
}

fn commands_page(program: &Command) -> String {
    let library = <xtask::LibraryFlags as clap::Args>::augment_args(Command::new("library"));
    let shared = BTreeSet::from_iter(library.get_arguments().map(Arg::get_id));
    let examples = |command: &Command| {
        let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let last = text.rsplit("\n\n").next().unwrap();
        assert!(last.starts_with("Example"), "the help of `{command}` ends with no example");
        format!("```text\n{text}\n```\n\n")
    };
    let is_own =
        |it: &&Arg| !it.is_hide_set() && !["help", "version"].contains(&it.get_id().as_str());
    let mut page = format!(
        "# Commands and flags\n\nThis page is made from the program's own `--help`.\n\n{}## Flags for every command\n\n{}",
        examples(program),
        table(program.get_arguments().filter(is_own)),
    );
    let glsl = program.find_subcommand("glsl").unwrap();
    page += "## Flags for a library\n\nEvery command that builds takes these, and each has a [manifest key](manifest.md#keys).\n\n";
    page += &table(glsl.get_arguments().filter(|it| shared.contains(it.get_id())));
    for command in
        program.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help")
    {
        let own = command.get_arguments().filter(is_own);
        let own = table(own.filter(|it| !it.is_global_set() && !shared.contains(it.get_id())));
        page += &format!(
            "## {command}\n\n{}.\n\n{}{own}",
            command.get_about().unwrap(),
            examples(command)
        );
    }
    page.trim_end().to_owned() + "\n"
}

#[test]
fn the_page_of_commands_is_the_program_s_own_help() {
    let mut program = xtask::interface();
    program.build();
    let (path, due) = (workspace().join("docs/reference/commands.md"), commands_page(&program));
    if std::env::var_os("SHADERPORT_BLESS").is_some() {
        std::fs::write(&path, &due).unwrap();
    }
    assert!(
        read(&path) == due,
        "{} is stale: run this test with SHADERPORT_BLESS=1",
        path.display()
    );
}
