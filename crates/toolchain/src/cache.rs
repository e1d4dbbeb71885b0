//! The tool cache: one folder for each installed pin, which appears whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use process::Scratch;
use serde::{Deserialize, Serialize};

use crate::install::{self, Failure, Job};
use crate::pins::Pin;
use crate::{Program, Settings, Source, Tool, progress};

const RECEIPT: &str = "receipt.toml";

/// Each tool's file in an installed folder.
type Receipt = BTreeMap<String, Installed>;

#[derive(Deserialize, Serialize)]
struct Installed {
    path: PathBuf,
    size: u64,
}

struct Entry<'a> {
    settings: &'a Settings,
    tool: Tool,
    source: Source,
    pin: &'a Pin,
}

pub fn find_or_install(settings: &Settings, tool: Tool) -> Result<Program, String> {
    let candidates = settings.pins.candidates(tool, settings.source);
    let entries: Vec<Entry> =
        candidates.into_iter().map(|(source, pin)| Entry { settings, tool, source, pin }).collect();
    if let Some(program) = entries.iter().find_map(Entry::find) {
        return Ok(program);
    }

    let package = tool.package();
    let _lock = lock(settings, package).map_err(|error| {
        let root = settings.root.display();
        format!("cannot install {package} into {root}: {error}; GLSL_TOOLS names another folder")
    })?;
    if let Some(program) = entries.iter().find_map(Entry::find) {
        return Ok(program);
    }
    let mut reasons = String::new();
    for (index, entry) in entries.iter().enumerate() {
        let (source, next) = (entry.source, entries.get(index + 1));
        match entry.install(next.is_some()) {
            Ok(program) => return Ok(program),
            Err(Failure::Fatal(problem)) => {
                return Err(format!("cannot install {package} from {source}: {problem}"));
            }
            Err(Failure::Unavailable(reason)) => {
                if let Some(next) = next {
                    let (reason, next) = (reason.lines().next().unwrap_or_default(), next.source);
                    eprintln!("note: no {package} from {source} ({reason}); trying {next}");
                }
                reasons += &format!("\n  {source}: {reason}");
            }
        }
    }
    Err(format!(
        "cannot install {package}{reasons}\n\
         Put that right, choose another GLSL_TOOLS_SOURCE, or install {tool} yourself and set \
         GLSL_TOOLS_SOURCE=system."
    ))
}

/// Waits until no other run is installing the package, then clears what a killed one left.
fn lock(settings: &Settings, package: &str) -> io::Result<File> {
    fs::create_dir_all(&settings.root)?;
    let file = File::create(settings.root.join(format!(".{package}.lock")))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            progress::say(settings, format_args!("Waiting for another run to install {package}"));
            file.lock()?;
        }
        locked => locked?,
    }
    for entry in fs::read_dir(&settings.root)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(&unfinished(package)) {
            // The killed run's compiler may still be writing there; a later install tries again.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(file)
}

fn unfinished(package: &str) -> String {
    format!(".unfinished-{package}-")
}

impl Entry<'_> {
    fn folder(&self) -> PathBuf {
        let Entry { settings, tool, source, pin } = self;
        settings.root.join(format!("{}-{}-{source}-{}", tool.package(), pin.version, pin.digest()))
    }

    /// None too when the program has since been removed or cut short.
    fn find(&self) -> Option<Program> {
        let folder = self.folder();
        let receipt: Receipt = toml::from_slice(&fs::read(folder.join(RECEIPT)).ok()?).ok()?;
        let installed = receipt.get(self.tool.name())?;
        let path = folder.join(&installed.path);
        (fs::metadata(&path).ok()?.len() == installed.size).then(|| {
            let mut program = Program::at(self.settings, self.tool, self.source, path);
            program.version = self.pin.version.clone();
            program.notice = self.pin.notice.clone();
            program
        })
    }

    fn install(&self, has_fallback: bool) -> Result<Program, Failure> {
        let &Entry { settings, tool, source, pin } = self;
        let package = tool.package();
        progress::say(settings, format_args!("Installing {package} {} from {source}", pin.version));
        let work = Scratch::new_in(&settings.root, &unfinished(package))?;
        let staged = work.path().join("installed");
        install::run(&Job { settings, tool, pin, has_fallback, work: work.path(), into: &staged })?;

        let receipt = toml::to_string(&self.try_out(&staged)?).map_err(io::Error::other)?;
        fs::write(staged.join(RECEIPT), receipt)?;
        let folder = self.folder();
        if folder.exists() {
            fs::rename(&folder, work.path().join("damaged"))?;
        }
        fs::rename(&staged, &folder)?;
        if let Some(notice) = &pin.notice {
            eprintln!("note: {notice}");
        }
        self.find().ok_or_else(|| Failure::Fatal(format!("{} has vanished", folder.display())))
    }

    /// Starts each of the package's tools once, so that none that cannot run is ever installed.
    fn try_out(&self, staged: &Path) -> Result<Receipt, Failure> {
        let mut receipt = Receipt::new();
        for tool in self.tool.siblings() {
            let path = install::locate(tool, staged)?;
            let program = Program::at(self.settings, tool, self.source, path.clone());
            program.introduce().map_err(|problem| {
                Failure::Unavailable(format!("its {tool} does not run on this system: {problem}"))
            })?;
            let size = fs::metadata(&path)?.len();
            let path = path.strip_prefix(staged).expect("it was found there").to_owned();
            receipt.insert(tool.name().to_owned(), Installed { path, size });
        }
        Ok(receipt)
    }
}
