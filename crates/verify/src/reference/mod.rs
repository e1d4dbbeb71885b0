//! The HLSL side: a pixel shader on SwiftShader's Vulkan, in a child process.

mod correct;
mod edges;
mod edit;
mod gathers;
mod guard;
mod interface;
mod kernel;
mod known_faults;
mod loaders;
mod loops;
mod narrow;
mod needed;
mod program;
mod shader;
mod shake;
mod source;
mod uniforms;
mod variables;

use std::path::PathBuf;

pub use kernel::{AccessKind, KernelSide, LoggedAccess, Variation};
pub use program::RenderTarget;
use rspirv::binary::Assemble;
use rspirv::spirv::Decoration;
use runners::Lease;
use runners::vulkan::Vulkan;
pub use source::adapted;

use crate::harness::{Draw, Fault, Gap, Grid, Header, PATIENCE, SampleResult, Side, Texts};
use crate::job::{Error, Tool};
use crate::plan::Case;
use crate::tokens::{edited, phrases};

/// How the HLSL becomes SPIR-V.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// Through DXIL and dxil-spirv. This route decides what the HLSL means.
    Dxil,
    /// Through dxc's own back end, which the translation shares. This route rounds as the targets do.
    Spirv,
}

pub struct Reference<'a> {
    texts: &'a Texts<'a>,
    declarations: needed::Declarations<'a>,
    route: Route,
    /// The side under test has SwiftShader's own `%` for floats.
    has_float_remainder: bool,
    folder: PathBuf,
    vulkan: Lease<'a, Vulkan>,
}

impl<'a> Reference<'a> {
    /// Takes a Vulkan driver. The last shader that it compiles is kept in `folder`.
    pub fn new(
        texts: &'a Texts<'a>,
        route: Route,
        has_float_remainder: bool,
        folder: PathBuf,
    ) -> Result<Reference<'a>, Error> {
        std::fs::create_dir_all(&folder)?;
        let vulkan = texts.job.runners.vulkan()?;
        let declarations = needed::Declarations::of(texts);
        Ok(Reference { texts, declarations, route, has_float_remainder, folder, vulkan })
    }

    /// Returns what the DXIL is known to get wrong in the code that the case reaches, if anything.
    pub fn known_fault(&self, case: &Case) -> Option<&'static str> {
        known_faults::in_text(&self.declarations.needed_by(&case.function.hlsl_name))
    }

    /// Compiles an entry point of the library between two texts of ours. `adapt` changes the whole.
    fn compile(
        &self,
        [before, after]: &[String; 2],
        (profile, entry): (&str, &str),
        adapt: impl Fn(String) -> String,
    ) -> Result<edit::Editor, Fault> {
        const FILE: &str = "batch.hlsl";
        let needed = self.declarations.needed_by(&format!("{entry} {after}"));
        let mut source = adapt(format!("{before}{needed}\n{after}"));
        // Tokens can be misread, so the whole library is the last resort for a name that is missing.
        let mut whole = Some(format!("{before}{}\n{after}", self.texts.hlsl));
        // Nothing is optimised, and the order of operations is kept.
        let options = match self.route {
            Route::Dxil => "-Od -Gis -Fo batch.dxil",
            // A kernel's functions may take buffers, which only dxc's own clean-up makes legal.
            Route::Spirv if profile.starts_with("cs") => {
                "-O0 -spirv -fvk-use-dx-layout -fspv-target-env=vulkan1.1 -Fo batch.spv"
            }
            Route::Spirv => "-fcgl -spirv -fspv-target-env=vulkan1.1 -Fo batch.spv",
        };
        let common =
            ["-Vd", "-Wno-everything", "-Wuninitialized", "-T", profile, "-E", entry, FILE];
        let arguments: Vec<&str> = options.split(' ').chain(common).collect();
        loop {
            std::fs::write(self.folder.join(FILE), &source).map_err(Error::from)?;
            let said = match self.tool(Tool::Dxc, &arguments)? {
                Err(said) => said,
                Ok(said) => match source::with_first_values(&source, &said) {
                    Some(mended) => {
                        source = mended;
                        continue;
                    }
                    None => break,
                },
            };
            source = whole
                .take_if(|_| said.contains("undeclared") || said.contains("no member named"))
                .map(&adapt)
                .or_else(|| without_unrolling(&source))
                .ok_or_else(|| failure("dxc cannot compile a call of it", &said))?;
        }
        if self.route == Route::Dxil {
            self.tool(Tool::DxilToSpirv, &["batch.dxil", "batch.spv"])?
                .map_err(|said| failure("dxil-spirv cannot convert its DXIL", &said))?;
        }
        let bytes = std::fs::read(self.folder.join("batch.spv")).map_err(Error::from)?;
        let module = rspirv::dr::load_bytes(bytes)
            .map_err(|error| Fault::Unchecked(format!("its SPIR-V is unreadable: {error}")))?;
        narrow::literals(edit::Editor::new(module))
    }

    /// Gives the module Direct3D's results. With `keeps_order`, the driver may not rearrange its arithmetic.
    fn correct(&self, editor: &mut edit::Editor, guard: &guard::StatusGuard, keeps_order: bool) {
        edges::apply(editor, guard);
        correct::apply(editor, guard, self.has_float_remainder);
        gathers::apply(editor);
        if !keeps_order {
            // The driver then has the same freedom with both sides, and mostly rounds them alike.
            correct::drop_decoration(editor, Decoration::NoContraction);
        }
        if self.route == Route::Dxil {
            correct::unswap_carries(editor);
        }
    }

    /// Runs a tool. The inner result holds what it said, whether it succeeded or failed.
    fn tool(&self, tool: Tool, arguments: &[&str]) -> Result<Result<String, String>, Fault> {
        match self.texts.job.host.run(tool, &self.folder, arguments) {
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr).into_owned();
                Ok(if output.status.success() { Ok(said) } else { Err(said) })
            }
            Err(process::Error::TimedOut { program, limit }) => {
                Err(Fault::TimedOut { language: format!("HLSL's run of {program}"), limit })
            }
            Err(error) => Err(Fault::Fatal(Error::Tool(error.to_string()))),
        }
    }
}

fn driver_fault(error: runners::Error) -> Fault {
    Fault::of_runner(error, "HLSL")
}

impl Side for Reference<'_> {
    fn load(&mut self, cases: &[Case]) -> Result<(), Fault> {
        // Only a case that runs alone has its difference explained.
        let notes_gaps = cases.len() == 1;
        let originals: Vec<Case> = cases.iter().filter(|case| case.mutant == 0).cloned().collect();
        let (around, entry) = (shader::around(self.texts, &originals), self.texts.named("$main"));
        let compile =
            |adapt: fn(String) -> String| self.compile(&around, ("ps_6_6", &entry), adapt);
        let may_be_unwritten = cases.iter().any(|case| case.keeps_order && case.has_out_argument());
        let keeping = may_be_unwritten.then(|| compile(source::with_outputs_kept).ok()).flatten();
        let mut editor = keeping.map_or_else(|| compile(|source| source), Ok)?;
        let known = cases.iter().flat_map(|case| case.values.resources());
        let mut resources = Vec::new();
        interface::bind_resources(&mut editor, self.texts, known, &[], &mut resources)?;
        resources.iter_mut().for_each(|resource| Case::set_blending(cases, resource));
        let interface = interface::PixelInterface::connect(&mut editor, &self.texts.prefix)?;
        let guard = guard::StatusGuard::new(&mut editor, guard::Watch::Pixels, notes_gaps);
        guard.apply(&mut editor, &interface.buffers, |editor, it| {
            interface.write_status(editor, it)
        });
        let is_strict = cases.iter().any(|case| case.keeps_order);
        self.correct(&mut editor, &guard, is_strict);
        if cases.iter().any(|case| !case.blends) {
            shake::forbid_half_levels(&mut editor, &guard);
        }
        match self.route {
            Route::Dxil => {
                if is_strict {
                    shake::angles(&mut editor, &interface.buffers);
                    shake::blends(&mut editor, &interface.buffers);
                }
                shake::remainders(&mut editor, &interface.buffers, &guard);
            }
            Route::Spirv => shake::logarithms(&mut editor, &interface.buffers),
        }
        let module = editor.finish().assemble();
        self.vulkan.set_limit(PATIENCE);
        self.vulkan.load(&module, resources).map_err(driver_fault)?;
        self.vulkan
            .run([shader::ROW, 2], &Header::warm_up(), 4 * shader::ROW)
            .map_err(driver_fault)?;
        self.vulkan.set_limit(self.texts.job.limit);
        Ok(())
    }

    fn run(&mut self, draw: &Draw) -> Result<Vec<SampleResult>, Fault> {
        let grid = Grid { row: shader::ROW };
        let rows = grid.rows(draw.samples.len());
        let stride = 1 + draw.case.outputs.len();
        let ran = self.vulkan.run([grid.row, rows], &draw.words(), grid.row * rows * stride);
        let words = ran.map_err(driver_fault)?;
        let outcome_of =
            |sample| outcome(&grid.pixels(sample).map(|at| &words[at * stride..][..stride]));
        Ok((0..draw.samples.len()).map(outcome_of).collect())
    }
}

/// Reads a sample's outcome from its block, in which each pixel has a status word and then its outputs.
fn outcome(block: &[&[u32]]) -> SampleResult {
    let count = |flag: u32| block.iter().filter(|pixel| pixel[0] & flag != 0).count();
    let (outputs, discarded) = (&block[0][1..], count(guard::DISCARDED));
    // In GLSL a pixel that is discarded stops, and leaves its neighbours' derivatives undefined.
    if count(guard::DEFINED) < block.len() || (1..block.len()).contains(&discarded) {
        return SampleResult::default();
    }
    SampleResult {
        words: if discarded > 0 { vec![0; outputs.len()] } else { outputs.to_vec() },
        gaps: Gap::ALL.into_iter().filter(|&gap| count(guard::flag_of(gap)) > 0).collect(),
    }
}

fn failure(what: &str, said: &str) -> Fault {
    let error = said.lines().find(|line| line.to_lowercase().contains("error"));
    Fault::Unchecked(format!("{what}: {}", error.unwrap_or("it crashed")))
}

/// DXIL fails on `[unroll]` where a loop's count is not a constant. The hint changes no result, but a
/// texture's offset may need it.
fn without_unrolling(source: &str) -> Option<String> {
    let hints = phrases(source, ["[", "unroll", "]"]).into_iter();
    let edits =
        Vec::from_iter(hints.map(|[open, _, close]| (open.start..close.end, String::new())));
    (!edits.is_empty()).then(|| edited(source, edits))
}
