//! A CMake build of a tag in the makers' repository.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use xshell::{Shell, cmd};

use super::compiler::CppCompiler;
use super::{BUILD_LIMIT, InstallError, Job, cores, last_words, locate, need};

/// How long a repository may take to answer, since git has no limit of its own on connecting.
const ANSWER_LIMIT: Duration = Duration::from_secs(15);
const HEADERS_FOLDER: &str = "source/external/spirv-headers";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    repository: String,
    /// The repository of SPIRV-Headers, which is taken at the same tag.
    headers: Option<String>,
    tag: String,
    /// CMake's options, each written `NAME=VALUE`.
    #[serde(default)]
    options: Vec<String>,
    targets: Vec<String>,
}

impl Recipe {
    pub fn identity(&self) -> String {
        format!("{} {} {}", self.repository, self.tag, self.options.join(" "))
    }

    pub fn check_machine(&self) -> Result<(), InstallError> {
        need(&["git"])?;
        need(&["cmake"])?;
        // Visual Studio's compiler comes with a build tool.
        if CppCompiler::find()?.environment.is_empty() {
            need(&["make"])?;
        }
        // SPIRV-Tools and glslang generate tables with Python.
        need(&["python3", "python"]).map(drop)
    }

    pub fn install(&self, job: &Job) -> Result<(), InstallError> {
        let (git, cmake) = (need(&["git"])?, need(&["cmake"])?);
        let shell = job.shell()?;
        shell.set_var("GIT_TERMINAL_PROMPT", "0");
        let git = Git { job, shell: &shell, program: &git };
        git.clone(&self.repository, &self.tag, &["--depth=1"], "source")?;
        if let Some(headers) = &self.headers {
            // The headers are cloned with their history, which `check_headers` reads.
            git.clone(headers, &self.tag, &[], HEADERS_FOLDER)?;
            git.check_headers(&self.tag)?;
        }

        let activity = "building it with CMake, which takes minutes";
        let _spinner = job.settings.loudness.show(activity, None);
        let options = self.options.iter().map(|option| format!("-D{option}"));
        let configure = cmd!(shell, "{cmake} -S source -B build -DCMAKE_BUILD_TYPE=Release");
        job.build("configuring", configure.args(options))?;
        let (jobs, targets) = (cores().to_string(), &self.targets);
        let build = cmd!(shell, "{cmake} --build build --config Release --parallel {jobs}");
        job.build("building", build.arg("--target").args(targets))?;

        fs::create_dir(job.into)?;
        for tool in job.tool.siblings() {
            fs::copy(locate(tool, &job.work.join("build"))?, job.into.join(tool.file_name()))?;
        }
        Ok(())
    }
}

struct Git<'a> {
    job: &'a Job<'a>,
    shell: &'a Shell,
    program: &'a Path,
}

impl Git<'_> {
    fn command(&self) -> xshell::Cmd<'_> {
        // Inside a git hook these name the user's own repository.
        let outer = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];
        outer.iter().fold(self.shell.cmd(self.program), |command, name| command.env_remove(name))
    }

    fn clone(
        &self,
        url: &str,
        tag: &str,
        options: &[&str],
        folder: &str,
    ) -> Result<(), InstallError> {
        let unreachable =
            |detail| InstallError::Unavailable(format!("{url} is unreachable{detail}"));
        let ask = self.command().args(["ls-remote", "--tags", "--", url, tag]);
        let answer = self
            .job
            .output(ask, ANSWER_LIMIT)
            .map_err(|error| unreachable(format!(": {error}")))?;
        if !answer.status.success() {
            return Err(unreachable(last_words(&answer)));
        }
        if answer.stdout.is_empty() {
            return Err(InstallError::Fatal(format!("{url} has no tag {tag}")));
        }
        let clone = self.command().args(["clone", "--quiet", "--branch", tag]).args(options);
        self.job.fetch(&format!("{url} at {tag}"), clone.args(["--", url, folder]))
    }

    /// SPIRV-Tools names the commit of SPIRV-Headers that it needs. Without that commit, its build
    /// fails late and obscurely.
    fn check_headers(&self, tag: &str) -> Result<(), InstallError> {
        let deps = self.shell.read_file("source/DEPS")?;
        let needed = deps.lines().find_map(|line| {
            line.trim_start().strip_prefix("'spirv_headers_revision':")?.split('\'').nth(1)
        });
        let needed = needed.ok_or_else(|| {
            InstallError::Fatal(
                "its DEPS file does not say which SPIRV-Headers it needs".to_owned(),
            )
        })?;
        let contains = ["-C", HEADERS_FOLDER, "merge-base", "--is-ancestor", "--", needed, "HEAD"];
        let answer = self.job.output(self.command().args(contains), BUILD_LIMIT);
        if !answer.map_err(InstallError::Fatal)?.status.success() {
            return Err(InstallError::Fatal(format!(
                "SPIRV-Tools and SPIRV-Headers do not match: at {tag}, SPIRV-Tools needs commit \
                 {needed} of the headers, and the headers at that tag lack it"
            )));
        }
        Ok(())
    }
}
