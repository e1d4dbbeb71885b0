//! What builds are compared with: the five tool calls, one after another, on the whole library.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use driver::context::Context;
use driver::package::Package;
use driver::pipeline::{self, CROSS_FLAGS, DXC_FLAGS, OPT_FLAGS, VAL_FLAGS};
use driver::tools::{Tool, Tools};

pub struct Baseline<'b> {
    tools: Tools,
    package: &'b Package,
    folder: &'b Path,
}

impl<'b> Baseline<'b> {
    /// Writes the library as it is, with the least that makes dxc keep it: an entry that calls each function.
    pub fn new(context: &Context, package: &'b Package, folder: &'b Path) -> Result<Baseline<'b>> {
        let library = pipeline::build(context, package, &Default::default())?.library;
        let (mut wrappers, mut calls) = (String::new(), String::new());
        for (number, function) in library.functions.iter().enumerate() {
            let names: Vec<String> =
                (0..function.parameters.len()).map(|index| format!("a{index}")).collect();
            let locals = function.parameters.iter().zip(&names).map(|(parameter, name)| {
                format!("{} {name}{}; ", parameter.hlsl_type, parameter.hlsl_dimensions)
            });
            let (locals, arguments) = (locals.collect::<String>(), names.join(", "));
            let callee = &function.hlsl_call;
            writeln!(wrappers, "void keep{number}() {{ {locals}{callee}({arguments}); }}")?;
            writeln!(calls, "keep{number}();")?;
        }
        let include = format!("#include \"{}\"\n", package.entry().display());
        let main = format!("[shader(\"pixel\")] void whole() {{\n{calls}}}\n");
        fs::write(folder.join("whole.hlsl"), include + &wrappers + &main)?;
        Ok(Baseline { tools: Tools::ensure(context, &pipeline::TOOLS)?, package, folder })
    }

    /// The seconds that the tools alone take. `is_tuned` also passes the flags with which a build
    /// stops dxc and spirv-opt from validating the module themselves.
    pub fn seconds(&self, is_tuned: bool) -> Result<f64> {
        let time = |tool, flags: &[&str], files: &[&str]| {
            let flags = flags
                .iter()
                .filter(|flag| is_tuned || !matches!(**flag, "-Vd" | "--skip-validation"));
            let start = Instant::now();
            let output = self.tools.run(tool, self.folder, flags.chain(files))?;
            ensure!(
                output.status.success(),
                "{tool} failed on the whole library: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            Ok(start.elapsed().as_secs_f64())
        };
        let options = self.package.dxc_arguments();
        let source: Vec<&str> =
            options.iter().map(String::as_str).chain(["whole.hlsl", "-Fo", "whole.spv"]).collect();
        let mut seconds = time(Tool::Dxc, &DXC_FLAGS, &source)?;
        let module = self.folder.join("whole.spv");
        fs::write(&module, spvedit::drop_unused_capabilities(&fs::read(&module)?)?)?;
        seconds += time(Tool::SpirvVal, &VAL_FLAGS, &["whole.spv"])?;
        let optimise = ["--before-hlsl-legalization", "whole.spv", "-o", "optimised.spv"];
        seconds += time(Tool::SpirvOpt, &OPT_FLAGS, &optimise)?;
        seconds += time(Tool::SpirvVal, &VAL_FLAGS, &["optimised.spv"])?;
        Ok(seconds
            + time(Tool::SpirvCross, &CROSS_FLAGS, &["optimised.spv", "--output", "whole.glsl"])?)
    }
}
