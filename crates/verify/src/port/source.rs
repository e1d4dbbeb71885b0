//! Reads a hand-written file. GLSL also has includes, and goes through the preprocessor.

use std::path::{Path, PathBuf};

use crate::job::{Error, Job, Tool};

pub struct PortText {
    pub text: String,
    /// `file:line` for each line of `text`.
    pub origins: Vec<String>,
}

fn unreadable(path: &Path, error: std::io::Error) -> Error {
    Error::Usage(format!("cannot read {}: {error}", path.display()))
}

pub fn read(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(|error| unreadable(path, error))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(Error::Refused(format!("{} is not UTF-8 text", path.display())));
    }
    Ok(text.into_owned())
}

/// glslang preprocesses copies that have no BOM and no `#version`, and that include each other by number.
pub fn preprocess(job: &Job, file: &Path) -> Result<PortText, Error> {
    let folder = job.scratch.join("port");
    std::fs::create_dir_all(&folder)?;
    let mut files = vec![process::real_path(file).map_err(|error| unreadable(file, error))?];
    let mut number = 0;
    while let Some(path) = files.get(number).cloned() {
        let text = read(&path)?;
        std::fs::write(folder.join(copy_name(number)), clean(&text, number, &mut files))?;
        number += 1;
    }
    let root = format!(
        "#version 300 es\n#extension GL_GOOGLE_include_directive : require\n#include \"{}\"\n",
        copy_name(0)
    );
    std::fs::write(folder.join("root.frag"), root)?;

    let output = job.host.run(Tool::Glslang, &folder, &["-E", "root.frag"]);
    let output = output.map_err(|error| Error::Tool(error.to_string()))?;
    let here = std::env::current_dir()?;
    let with_names = |text: &str| {
        files.iter().enumerate().fold(text.replace("./<", "<"), |text, (number, path)| {
            let shown = path.strip_prefix(&here).unwrap_or(path);
            text.replace(&copy_name(number), &shown.display().to_string())
        })
    };
    if !output.status.success() {
        let said = with_names(String::from_utf8_lossy(&output.stderr).trim());
        return Err(Error::Refused(format!("cannot preprocess {}:\n{said}", file.display())));
    }

    let mut source = PortText { text: String::new(), origins: Vec::new() };
    let (mut name, mut line_number) = (String::new(), 1);
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        if let Some(marker) = line.trim_start().strip_prefix("#line ") {
            let (number, named) = marker.split_once(' ').unwrap_or((marker, ""));
            line_number = number.parse().unwrap_or(1);
            name = named.trim_matches('"').to_owned();
            continue;
        }
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            source.text.extend([line, "\n"]);
            let number = name.split(['<', '>']).nth(1).and_then(|number| number.parse().ok());
            let path: &Path = files.get(number.unwrap_or(0)).map_or(file, PathBuf::as_path);
            let shown = path.strip_prefix(&here).unwrap_or(path).display();
            source.origins.push(format!("{shown}:{line_number}"));
        }
        line_number += 1;
    }
    Ok(source)
}

fn copy_name(number: usize) -> String {
    format!("<{number}>")
}

/// The copy of `files[number]`, line for line. The files that it includes are added to `files`.
fn clean(text: &str, number: usize, files: &mut Vec<PathBuf>) -> String {
    let (mut copy, mut end) = (String::new(), "");
    for line in text.lines() {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if let Some(operand) = directive.strip_prefix("include") {
            let name = operand.split(['"', '<', '>']).nth(1).unwrap_or_default();
            let found = process::real_path(files[number].with_file_name(name.replace('\\', "/")));
            match found.ok().filter(|path| path.is_file()) {
                Some(path) => {
                    let known = files.iter().position(|file| *file == path);
                    copy += &format!("#include \"{}\"", copy_name(known.unwrap_or(files.len())));
                    files.extend(known.is_none().then_some(path));
                }
                // A missing file is an error only if the preprocessor reaches its include.
                None => copy += &format!("#error cannot find \"{name}\""),
            }
        } else if directive.split_whitespace().eq(["pragma", "once"]) && end.is_empty() {
            let next = copy.lines().count() + 2;
            copy += &format!("#ifndef ONCE_{number}_\n#define ONCE_{number}_\n#line {next}");
            end = "#endif\n";
        } else if !["version", "extension"].iter().any(|word| directive.starts_with(word)) {
            copy += line;
        }
        copy.push('\n');
    }
    copy + end
}
