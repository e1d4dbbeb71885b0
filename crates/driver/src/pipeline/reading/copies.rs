//! The copies of the library's files that dxc's preprocessor is given.
//!
//! dxc never searches for a file. Each copy is UTF-8, lies in one flat folder, and has its includes
//! changed to name other copies. So a file has one name however it is spelled, and the search is
//! ours on every platform.
//!
//! Some includes can only be followed once dxc has reached them: a macro makes the name, or the
//! file that is meant depends on which files led there, or there is something wrong with it that
//! matters only if the include's conditions hold. Such an include names a *stop*: a small file that
//! makes dxc fail. [`Copies::pass`] then notes the file in the stop, and the next run gets further.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use model::source::{File, FileOrigin, Position};

use super::directives::{self, Directive, DirectiveKind, IncludeName};
use super::search::{self, FoundFile, Missing};
use super::text::read_source;
use super::unity;
use crate::package::Package;
use crate::pipeline::diagnostics::shown;

/// The copy that includes the others.
pub const MAIN: &str = "main.hlsl";
/// What a stop puts before the name of the file that it wants.
const WANTED: &str = "spx_wanted";

pub struct FileCopy {
    pub file: File,
    /// The path at which the file was found. Built-in text has none.
    pub path: Option<PathBuf>,
    includes: Vec<Include>,
}

struct Include {
    directive: Directive,
    /// The copy that the include names, where that can be told before dxc runs.
    guess: Option<Guess>,
    /// The copy that the include was found to name, for each time that dxc stopped at it.
    passed: Vec<usize>,
}

pub struct Guess {
    pub copy: usize,
    is_certain: bool,
}

/// An include at which dxc has stopped.
#[derive(Clone, Copy)]
pub struct IncludeStop {
    pub copy: usize,
    include: usize,
}

pub struct Copies<'p> {
    package: &'p Package,
    pub all: Vec<FileCopy>,
    /// The includes whose paths led nowhere, and for which a namesake beside their file was taken.
    pub moved: BTreeSet<String>,
    /// Every path at which an include could have been found. A new file there may change the build.
    pub candidates: BTreeSet<PathBuf>,
    by_real_path: HashMap<PathBuf, usize>,
}

impl<'p> Copies<'p> {
    pub fn new(package: &'p Package) -> Copies<'p> {
        Copies {
            package,
            all: Vec::new(),
            moved: BTreeSet::new(),
            candidates: BTreeSet::new(),
            by_real_path: HashMap::new(),
        }
    }

    /// Adds text of ours and all that it may include.
    pub fn add_built_in(&mut self, file: File, folders: &[&Path]) -> usize {
        let known =
            self.all.iter().position(|copy| copy.path.is_none() && copy.file.name == file.name);
        known.unwrap_or_else(|| self.push(file, None, folders))
    }

    /// Adds a file and all that it may include. `folders` are those of its includers, the nearest first.
    pub fn add(&mut self, path: &Path, folders: &[&Path], origin: FileOrigin) -> Result<usize> {
        let name = || shown(self.package, path);
        let real = process::real_path(path).with_context(|| format!("cannot read {}", name()))?;
        if let Some(&known) = self.by_real_path.get(&real) {
            return Ok(known);
        }
        let text = match &self.package.excerpt {
            Some(excerpt) if path == self.package.entry() => excerpt.text.clone(),
            _ => read_source(path, &name())?,
        };
        let file = File { name: self.package.name_of(&real), text, origin, ..File::default() };
        self.by_real_path.insert(real, self.all.len());
        Ok(self.push(file, Some(path), folders))
    }

    fn push(&mut self, file: File, path: Option<&Path>, folders: &[&Path]) -> usize {
        let (index, directives) = (self.all.len(), directives::find(&file.text));
        self.all.push(FileCopy { file, path: path.map(Path::to_owned), includes: Vec::new() });
        let folders: Vec<&Path> =
            path.and_then(Path::parent).into_iter().chain(folders.to_vec()).collect();
        for directive in directives {
            // An error is left for the stop to report, since the include may never be reached.
            let guess = match &directive.kind {
                DirectiveKind::Include(name) | DirectiveKind::HasInclude(name) => {
                    self.resolve(index, name, &folders).ok().and_then(Result::ok)
                }
                DirectiveKind::ComputedInclude(_)
                | DirectiveKind::Line(_)
                | DirectiveKind::ErrorInMacro => None,
            };
            self.all[index].includes.push(Include { directive, guess, passed: Vec::new() });
        }
        index
    }

    /// Adds the file that an include in the copy `includer` names, or else what stands in for that.
    pub fn resolve(
        &mut self,
        includer: usize,
        name: &IncludeName,
        folders: &[&Path],
    ) -> Result<Result<Guess, Missing>> {
        let is_unity = self.package.manifest.is_for_unity();
        let from = self.all[includer].file.origin;
        if let Some(subject) = unity::subject(&name.path).filter(|_| from == FileOrigin::BuiltIn) {
            return Ok(Ok(Guess { copy: self.add_built_in(subject, folders), is_certain: true }));
        }
        let is_engines =
            from != FileOrigin::Library || is_unity && unity::is_of_a_pipeline(&name.path);
        let origin = if is_engines { FileOrigin::Prelude } else { FileOrigin::Library };
        self.candidates.extend(search::candidates(self.package, name, folders));
        let mut found = search::find(self.package, name, folders);
        if matches!(found, Err(Missing::Nowhere)) && is_unity {
            if let Some(header) = unity::header(&name.path) {
                let copy = self.add_built_in(header, folders);
                return Ok(Ok(Guess { copy, is_certain: false }));
            }
            // A shader that was copied out of its project often has its includes beside it.
            if let Some((_, file)) =
                name.path.strip_prefix("Assets").and_then(|it| it.rsplit_once('/'))
            {
                let beside = IncludeName { path: file.to_owned(), is_angled: false };
                found = search::find(self.package, &beside, &folders[..folders.len().min(1)]);
                self.moved.extend(found.is_ok().then(|| name.path.clone()));
            }
        }
        Ok(match found {
            Ok(FoundFile { path, is_certain }) => {
                Ok(Guess { copy: self.add(&path, folders, origin)?, is_certain })
            }
            Err(missing) => Err(missing),
        })
    }

    /// The headers that the user's files include, and for which a stand-in among `read` was used.
    pub fn stood_in_for(&self, read: &[File]) -> Vec<String> {
        let includes =
            self.all.iter().filter(|copy| copy.path.is_some()).flat_map(|copy| &copy.includes);
        let named =
            includes.flat_map(|it| it.guess.iter().map(|guess| &guess.copy).chain(&it.passed));
        let named: BTreeSet<&str> = named.map(|&copy| self.all[copy].file.name.as_str()).collect();
        let own = read.iter().filter(|file| named.contains(file.name.as_str()));
        own.filter_map(unity::stood_in_for).map(str::to_owned).collect()
    }

    pub fn files(&self) -> Vec<File> {
        self.all.iter().map(|copy| copy.file.clone()).collect()
    }

    /// The name and text of each file that dxc needs, in order to read `roots` one after another.
    pub fn texts(&self, roots: &[usize]) -> Vec<(String, String)> {
        let mut main = format!(
            "#define spx_quoted(name) #name\n#define spx_want(name) spx_quoted({WANTED} name)\n"
        );
        main.extend(roots.iter().map(|root| format!("#include \"copy-{root}\"\n")));
        let mut texts = vec![(MAIN.to_owned(), main)];
        let folders: BTreeSet<&Path> =
            self.all.iter().filter_map(|copy| copy.path.as_deref()?.parent()).collect();
        for (index, copy) in self.all.iter().enumerate() {
            let (original, mut text, mut cursor) = (&copy.file.text, String::new(), 0);
            for (number, include) in copy.includes.iter().enumerate() {
                let Directive { kind, operand, line } = &include.directive;
                text += &original[cursor..operand.start];
                let _ = match (kind, &include.guess) {
                    // The number is kept for `__LINE__`, and the file name holds the true line for `place`.
                    (DirectiveKind::Line(claimed), _) => {
                        write!(text, "{claimed} \"copy-{index}@{}@{claimed}\"", line + 1)
                    }
                    (DirectiveKind::ErrorInMacro, _) => write!(text, "error_raised_by_this_macro"),
                    (DirectiveKind::HasInclude(_), Some(Guess { copy, .. })) => {
                        write!(text, "\"copy-{copy}\"")
                    }
                    (DirectiveKind::HasInclude(_), None) => write!(text, "\"{WANTED}\""),
                    (DirectiveKind::Include(name), Some(guess))
                        if self.holds(guess, name, &folders) =>
                    {
                        write!(text, "\"copy-{}\"", guess.copy)
                    }
                    (DirectiveKind::Include(_) | DirectiveKind::ComputedInclude(_), _) => {
                        let name = format!("stop-{index}-{number}");
                        texts.push((name.clone(), include.stop_text(index, number)));
                        write!(text, "\"{name}\"")
                    }
                };
                text += &"\\\n".repeat(original[operand.clone()].matches('\n').count());
                cursor = operand.end;
            }
            texts.push((format!("copy-{index}"), text + &original[cursor..]));
        }
        texts
    }

    /// Whether the name would mean that copy whichever of these folders were searched first.
    fn holds(&self, guess: &Guess, name: &IncludeName, folders: &BTreeSet<&Path>) -> bool {
        let is_rival = |folder: &&Path| {
            let real = process::real_path(search::join(folder, &name.path));
            real.is_ok_and(|real| self.by_real_path.get(&real) != Some(&guess.copy))
        };
        guess.is_certain || !folders.iter().any(is_rival)
    }

    /// The copy and the true line of a place as dxc gives it. None where it is not in a copy.
    pub fn place(spelling: &str, line: u32) -> Option<Position> {
        let numbers = file_name(spelling).strip_prefix("copy-")?.split('@').map(str::parse);
        match numbers.collect::<Result<Vec<u32>, _>>().ok()?[..] {
            [file] => Some(Position { file: file as usize, line }),
            [file, real, claimed] => {
                Some(Position { file: file as usize, line: real + line.saturating_sub(claimed) })
            }
            _ => None,
        }
    }

    /// The stop that a file name in dxc's messages stands for. None if the file is no stop.
    pub fn stop(spelling: &str) -> Option<IncludeStop> {
        let (copy, include) = file_name(spelling).strip_prefix("stop-")?.split_once('-')?;
        Some(IncludeStop { copy: copy.parse().ok()?, include: include.parse().ok()? })
    }

    /// Where the stop's include stands, and the name that it wants. `message` is dxc's error there.
    pub fn wanted(&self, stop: IncludeStop, message: &str) -> (Position, Option<IncludeName>) {
        let directive = &self.all[stop.copy].includes[stop.include].directive;
        let name = match &directive.kind {
            DirectiveKind::Include(name) => Some(name.clone()),
            _ => message.split_once(WANTED).and_then(|(_, quoted)| {
                let text = quoted.trim_start().replace("\\\"", "\"").replace("\\\\", "/");
                IncludeName::parse(&text).map(|(name, _)| name)
            }),
        };
        (Position { file: stop.copy, line: directive.line }, name)
    }

    /// Lets the next run get past the stop once more, by including that copy.
    pub fn pass(&mut self, stop: IncludeStop, copy: usize) {
        self.all[stop.copy].includes[stop.include].passed.push(copy);
    }
}

impl Include {
    fn stop_text(&self, index: usize, number: usize) -> String {
        let mut text = "#if 0\n".to_owned();
        for (turn, copy) in self.passed.iter().enumerate() {
            let flag = format!("spx_passed_{index}_{number}_{turn}");
            text += &format!("#elif !defined({flag})\n#define {flag}\n");
            text += &format!("#include \"copy-{copy}\"\n");
        }
        let tokens = match &self.directive.kind {
            DirectiveKind::ComputedInclude(tokens) => tokens,
            _ => "0",
        };
        text + &format!("#else\n#include spx_want({tokens})\n#endif\n")
    }
}

fn file_name(spelling: &str) -> &str {
    spelling.rsplit(['/', '\\']).next().unwrap_or(spelling)
}

/// dxc's output with line markers that name the real files and lines, and the copies that it read:
/// the entry, then each as it is first included. Those read before the entry are its prelude.
pub fn restore(copies: &Copies, entry: usize, output: &str) -> (String, Vec<File>) {
    let mut text = String::with_capacity(output.len());
    let mut read = vec![entry];
    let mut files = vec![copies.all[entry].file.clone()];
    let mut origin = FileOrigin::Prelude;
    for line in output.trim_end_matches('\0').lines() {
        let Some((number, spelling)) = wrappers::line_marker(line) else {
            text += line;
            text.push('\n');
            continue;
        };
        let Some(at) = Copies::place(&spelling, number) else { continue };
        let file = &copies.all[at.file].file;
        text += &wrappers::marker_for(&file.name, at.line);
        if at.file == entry {
            origin = FileOrigin::Library;
        } else if !read.contains(&at.file) {
            read.push(at.file);
            let origin = if file.origin == FileOrigin::Library { origin } else { file.origin };
            files.push(File { origin, ..file.clone() });
        }
    }
    (text, files)
}
