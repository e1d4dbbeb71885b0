//! The tool cache: one folder for each installed pin, which appears whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use process::Scratch;
use serde::{Deserialize, Serialize};

use crate::install::{self, InstallError, Job};
use crate::pins::Pin;
use crate::{Executable, Settings, Tool, ToolSource, progress};

const RECEIPT: &str = "receipt.toml";

/// Each tool's file in an installed folder.
type Receipt = BTreeMap<String, Installed>;

#[derive(Deserialize, Serialize)]
struct Installed {
    path: PathBuf,
    size: u64,
}

struct Candidate<'a> {
    settings: &'a Settings,
    tool: Tool,
    source: ToolSource,
    pin: &'a Pin,
}

/// The pins from which one tool may come, the best first.
pub struct Candidates<'a> {
    settings: &'a Settings,
    tool: Tool,
    all: Vec<Candidate<'a>>,
}

impl<'a> Candidates<'a> {
    pub fn new(settings: &'a Settings, tool: Tool, chosen: Option<ToolSource>) -> Candidates<'a> {
        let pins = settings.pins.candidates(tool, chosen).into_iter();
        let all = pins.map(|(source, pin)| Candidate { settings, tool, source, pin }).collect();
        Candidates { settings, tool, all }
    }

    pub fn find(&self) -> Option<Executable> {
        self.all.iter().find_map(Candidate::find)
    }

    /// Fails, without using the network, if this machine can install none of the pins.
    pub fn check(&self) -> Result<(), String> {
        let mut reasons = String::new();
        for candidate in &self.all {
            let Err(InstallError::Unavailable(lack) | InstallError::Fatal(lack)) =
                install::check_machine(candidate.pin)
            else {
                return Ok(());
            };
            reasons += &format!("\n  {}: {lack}", candidate.source);
        }
        Err(self.none_works(&reasons))
    }

    pub fn install(&self) -> Result<Executable, String> {
        let package = self.tool.package();
        let _lock = lock(self.settings, package).map_err(|error| {
            let root = self.settings.root.display();
            format!(
                "cannot install {package} into {root}: {error}; GLSL_TOOLS names another folder"
            )
        })?;
        if let Some(program) = self.find() {
            return Ok(program);
        }
        let mut reasons = String::new();
        for (index, candidate) in self.all.iter().enumerate() {
            let mut later = self.all[index + 1..].iter();
            let next = later.find(|next| install::check_machine(next.pin).is_ok());
            let source = candidate.source;
            match install::check_machine(candidate.pin)
                .and_then(|()| candidate.install(next.is_some()))
            {
                Ok(program) => return Ok(program),
                Err(InstallError::Fatal(problem)) => {
                    return Err(format!("cannot install {package} from {source}: {problem}"));
                }
                Err(InstallError::Unavailable(reason)) => {
                    if let Some(next) = next {
                        progress::tell(format_args!(
                            "note: no {package} {} from {source} ({}); trying {} from {}",
                            candidate.pin.version,
                            reason.lines().next().unwrap_or_default(),
                            next.pin.version,
                            next.source
                        ));
                    }
                    reasons += &format!("\n  {source}: {reason}");
                }
            }
        }
        Err(self.none_works(&reasons))
    }

    fn none_works(&self, reasons: &str) -> String {
        let (package, variable) = (self.tool.package(), self.tool.source_variable());
        format!(
            "cannot install {package}{reasons}\n\
             Put that right, choose another GLSL_TOOLS_SOURCE, or install {package} yourself and \
             set {variable} to `system` or to its folder."
        )
    }
}

/// Waits until no other run is installing the package, then clears what a killed one left.
fn lock(settings: &Settings, package: &str) -> io::Result<File> {
    fs::create_dir_all(&settings.root)?;
    let file = File::create(settings.root.join(format!(".{package}.lock")))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            settings.loudness.say(format_args!("Waiting for another run to install {package}"));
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

impl Candidate<'_> {
    fn folder(&self) -> PathBuf {
        let Candidate { settings, tool, source, pin } = self;
        settings.root.join(format!("{}-{}-{source}-{}", tool.package(), pin.version, pin.digest()))
    }

    /// Returns the installed program, unless it has since been removed or cut short.
    fn find(&self) -> Option<Executable> {
        let folder = self.folder();
        let receipt: Receipt = toml::from_slice(&fs::read(folder.join(RECEIPT)).ok()?).ok()?;
        let installed = receipt.get(self.tool.name())?;
        let path = folder.join(&installed.path);
        (fs::metadata(&path).ok()?.len() == installed.size).then(|| {
            let mut program = Executable::at(self.settings, self.tool, self.source, path);
            program.version = self.pin.version.clone();
            program.notice = self.pin.notice.clone();
            program
        })
    }

    fn install(&self, has_fallback: bool) -> Result<Executable, InstallError> {
        let &Candidate { settings, tool, source, pin } = self;
        let package = tool.package();
        settings.loudness.say(format_args!("Installing {package} {} from {source}", pin.version));
        let work = Scratch::new_in(&settings.root, &unfinished(package))?;
        let staged = work.path().join("installed");
        install::run(&Job { settings, tool, pin, has_fallback, work: work.path(), into: &staged })?;

        let receipt = toml::to_string(&self.try_out(&staged)?)?;
        fs::write(staged.join(RECEIPT), receipt)?;
        let folder = self.folder();
        if folder.exists() {
            process::rename(&folder, &work.path().join("damaged"))?;
        }
        process::rename(&staged, &folder)?;
        if let Some(notice) = &pin.notice {
            progress::tell(format_args!("note: {notice}"));
        }
        self.find().ok_or_else(|| InstallError::Fatal(format!("{} has vanished", folder.display())))
    }

    /// Starts each of the package's tools once, so that none that cannot run is ever installed.
    fn try_out(&self, staged: &Path) -> Result<Receipt, InstallError> {
        let mut receipt = Receipt::new();
        for tool in self.tool.siblings() {
            let path = install::locate(tool, staged)?;
            let program = Executable::at(self.settings, tool, self.source, path.clone());
            if tool.is_program()
                && let Err(problem) = program.introduce()
            {
                let reason = format!("its {tool} does not run on this system: {problem}");
                return Err(InstallError::Unavailable(reason));
            }
            let size = fs::metadata(&path)?.len();
            let path = path.strip_prefix(staged).expect("it was found there").to_owned();
            receipt.insert(tool.name().to_owned(), Installed { path, size });
        }
        Ok(receipt)
    }
}
