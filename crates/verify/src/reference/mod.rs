//! The HLSL side: dxc's SPIR-V, corrected and guarded, on SwiftShader's Vulkan in a child process.

mod correct;
mod driver;
mod edit;
mod guard;
mod vulkan;

use std::path::Path;

pub use correct::NanRule;
pub use driver::{Driver, serve_vulkan};
use rspirv::binary::Assemble;

use crate::case::Case;
use crate::runner::Fault;
use crate::{Error, Job, harness};

/// Intrinsics for which dxc writes wrong SPIR-V: `lit` multiplies by its exponent, `msad4` shifts the
/// wrong way, and `dst` takes integers for floats. `$` stands for the harness's prefix.
const REPLACEMENTS: [(&str, &str); 3] = [
    (
        "lit",
        "float4 $lit(float $l, float $h, float $m) {
            return float4(1.0, max($l, 0.0), $l < 0.0 || $h < 0.0 ? 0.0 : pow($h, $m), 1.0);
        }",
    ),
    (
        "msad4",
        "uint4 $msad4(uint $reference, uint2 $bytes, uint4 $sums) {
            for (uint $i = 0; $i < 16; $i++) {
                uint $lane = $i / 4, $at = $lane + $i % 4;
                int $a = $reference >> $i % 4 * 8 & 255, $b = $bytes[$at / 4] >> $at % 4 * 8 & 255;
                if ($a != 0) $sums[$lane] += abs($a - $b);
            }
            return $sums;
        }",
    ),
    (
        "dst",
        "float4 $dst(float4 $a, float4 $b) { return dst($a, $b); }
        int4 $dst(int4 $a, int4 $b) { return int4(1, $a[1] * $b[1], $a[2], $b[3]); }
        uint4 $dst(uint4 $a, uint4 $b) { return uint4(1, $a[1] * $b[1], $a[2], $b[3]); }",
    ),
];

/// The SPIR-V of a batch, as dxc wrote it.
pub struct Compiled(Vec<u8>);

impl Compiled {
    pub fn new(job: &Job, prefix: &str, folder: &Path, cases: &[Case]) -> Result<Compiled, Fault> {
        let mut source = String::new();
        for (name, definition) in REPLACEMENTS {
            let mut functions = job.translation.library.functions.iter();
            if !functions.any(|own| own.hlsl_name.rsplit("::").next() == Some(name)) {
                source += &format!("{definition}\n#define {name}(...) ${name}(__VA_ARGS__)\n");
            }
        }
        source = source.replace('$', prefix);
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
    pub fn finish(&self, prefix: &str, nan: NanRule) -> Result<Vec<u32>, Fault> {
        let module = rspirv::dr::load_bytes(&self.0)
            .map_err(|error| Fault::Unchecked(format!("dxc's SPIR-V is unreadable: {error}")))?;
        let mut editor = edit::Editor::new(module);
        correct::apply(&mut editor, nan);
        guard::apply(&mut editor, prefix);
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
