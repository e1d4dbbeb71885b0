//! The HLSL side: dxc's SPIR-V, corrected and guarded, on SwiftShader's Vulkan in a child process.

mod correct;
mod driver;
mod edit;
mod guard;
mod source;
mod swizzles;
mod vulkan;

use std::path::Path;

pub use correct::NanRule;
pub use driver::{Driver, serve_vulkan};
use rspirv::binary::Assemble;
pub use source::Source;

use crate::case::Case;
use crate::runner::{Fault, Subject};
use crate::{Error, harness};

/// The SPIR-V of a batch, as dxc wrote it.
pub struct Compiled(Vec<u8>);

impl Compiled {
    pub fn new(subject: &Subject, folder: &Path, cases: &[Case]) -> Result<Compiled, Fault> {
        let Subject { job, prefix, .. } = subject;
        let mut source = subject.source.macros.replace('$', prefix);
        source += &harness::hlsl(prefix, job.entry, cases);

        let (file, entry) = (format!("{prefix}batch.hlsl"), format!("{prefix}main"));
        // With -fcgl dxc neither inlines nor optimises, so calls and loops stay as they were written.
        let options =
            "-T cs_6_6 -spirv -fspv-target-env=vulkan1.1 -fcgl -Vd -Dexport= -Fo batch.spv -E";
        let arguments: Vec<&str> = options.split(' ').chain([&*entry, &*file]).collect();
        loop {
            std::fs::write(folder.join(&file), &source).map_err(Error::from)?;
            let output = job.host.dxc(folder, &arguments).map_err(|error| match error {
                process::Error::TimedOut { .. } => Fault::Unchecked(error.to_string()),
                _ => Fault::Fatal(Error::Tool(error.to_string())),
            })?;
            if output.status.success() {
                return Ok(Compiled(std::fs::read(folder.join("batch.spv")).map_err(Error::from)?));
            }
            let said = String::from_utf8_lossy(&output.stderr);
            source = with_enum_casts(&source, &file, &said).ok_or_else(|| {
                let error =
                    said.lines().find(|line| line.contains("error")).unwrap_or("it crashed");
                Fault::Unchecked(format!("dxc cannot compile a call of it: {error}"))
            })?;
        }
    }

    /// The words of a module that Vulkan can run.
    pub fn finish(&self, subject: &Subject, nan: NanRule) -> Result<Vec<u32>, Fault> {
        let module = rspirv::dr::load_bytes(&self.0)
            .map_err(|error| Fault::Unchecked(format!("dxc's SPIR-V is unreadable: {error}")))?;
        let mut editor = edit::Editor::new(module);
        correct::apply(&mut editor, &subject.source, nan);
        guard::apply(&mut editor, &subject.prefix);
        Ok(editor.finish().assemble())
    }
}

/// The model knows an enum as an `int`, which HLSL does not assign to one. dxc's complaint names the enum.
fn with_enum_casts(source: &str, file: &str, said: &str) -> Option<String> {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    let mut cast = |complaint: &str| {
        let (position, types) = complaint.split_once(": error: cannot convert from '")?;
        let number: usize = position.split_once(file)?.1.split(':').nth(1)?.parse().ok()?;
        let target = types.split_once(" to '")?.1.split('\'').next()?;
        let line = lines.get_mut(number.checked_sub(1)?)?;
        let (place, value) = line.split_once(" = ").filter(|(_, value)| !value.starts_with('('))?;
        *line = format!("{place} = ({target}){value}");
        Some(())
    };
    (said.lines().filter_map(&mut cast).count() > 0).then(|| lines.join("\n"))
}
