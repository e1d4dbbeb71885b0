//! The HLSL side: a pixel shader on SwiftShader's Vulkan, in a child process.

mod correct;
mod edit;
mod guard;
mod harness;
mod interface;
mod loops;
mod shake;
mod source;
mod uniforms;
mod vulkan;

use std::path::PathBuf;

use rspirv::binary::Assemble;
use rspirv::spirv::Decoration;
pub use source::Source;
use vulkan::Driver;
pub use vulkan::{run_pixel_shader, serve_vulkan};

use crate::case::Case;
use crate::side::{Draw, Fault, Gap, Grid, Header, Outcome, PATIENCE, Side};
use crate::subject::Subject;
use crate::tokens::{edited, tokens};
use crate::{Error, Job, Tool};

/// How the HLSL becomes SPIR-V.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// Through DXIL and dxil-spirv. This says what the HLSL means.
    Dxil,
    /// Through dxc's own back end, which the translation shares. It rounds as the targets do.
    Spirv,
}

pub struct Reference<'a> {
    job: &'a Job<'a>,
    route: Route,
    folder: PathBuf,
    /// None until it is needed, and after it has failed.
    driver: Option<Driver>,
}

impl<'a> Reference<'a> {
    /// The last shader stays in `folder`.
    pub fn new(job: &'a Job<'a>, route: Route, folder: PathBuf) -> Reference<'a> {
        Reference { job, route, folder, driver: None }
    }

    /// The SPIR-V of a batch, as the tools write it.
    fn compile(&self, subject: &Subject, cases: &[Case]) -> Result<Vec<u8>, Fault> {
        const FILE: &str = "batch.hlsl";
        let mut source = harness::shader(subject, cases);
        // Nothing is optimised, and the order of operations is kept.
        let options = match self.route {
            Route::Dxil => "-T ps_6_6 -Od -Gis -Fo batch.dxil",
            Route::Spirv => "-T ps_6_6 -fcgl -spirv -fspv-target-env=vulkan1.1 -Fo batch.spv",
        };
        let entry = subject.named("$main");
        let common = ["-Vd", "-no-warnings", "-E", &entry, FILE];
        let arguments: Vec<&str> = options.split(' ').chain(common).collect();
        loop {
            std::fs::write(self.folder.join(FILE), &source).map_err(Error::from)?;
            let Err(said) = self.tool(Tool::Dxc, &arguments)? else { break };
            source = with_enum_casts(&source, FILE, &said)
                .or_else(|| without_unrolling(&source))
                .ok_or_else(|| failure("dxc cannot compile a call of it", &said))?;
        }
        if self.route == Route::Dxil {
            self.tool(Tool::DxilToSpirv, &["batch.dxil", "batch.spv"])?
                .map_err(|said| failure("dxil-spirv cannot convert its DXIL", &said))?;
        }
        Ok(std::fs::read(self.folder.join("batch.spv")).map_err(Error::from)?)
    }

    /// The inner error is what a tool said when it failed.
    fn tool(&self, tool: Tool, arguments: &[&str]) -> Result<Result<(), String>, Fault> {
        match self.job.host.run(tool, &self.folder, arguments) {
            Ok(output) if output.status.success() => Ok(Ok(())),
            Ok(output) => Ok(Err(String::from_utf8_lossy(&output.stderr).into_owned())),
            Err(error @ process::Error::TimedOut { .. }) => {
                Err(Fault::Unchecked(error.to_string()))
            }
            Err(error) => Err(Fault::Fatal(Error::Tool(error.to_string()))),
        }
    }

    fn with_driver<T>(
        &mut self,
        work: impl FnOnce(&mut Driver) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut driver =
            self.driver.take().map_or_else(|| Driver::start(self.job.host.vulkan_server()), Ok)?;
        let result = work(&mut driver)?;
        self.driver = Some(driver);
        Ok(result)
    }
}

impl Side for Reference<'_> {
    fn load(&mut self, subject: &Subject, cases: &[Case]) -> Result<(), Fault> {
        // Only a case that runs alone has its difference explained.
        let notes_gaps = cases.len() == 1;
        let originals: Vec<Case> = cases.iter().filter(|case| case.mutant == 0).cloned().collect();
        let module = rspirv::dr::load_bytes(self.compile(subject, &originals)?)
            .map_err(|error| Fault::Unchecked(format!("its SPIR-V is unreadable: {error}")))?;
        let mut editor = correct::narrow_literals(edit::Editor::new(module))?;
        let resources = interface::bind_resources(&mut editor, subject, cases)?;
        let interface = interface::Interface::connect(&mut editor, &subject.prefix)?;
        let guard = guard::apply(&mut editor, &interface, notes_gaps);
        correct::apply(&mut editor, &guard, self.job.translation.library.language);
        // The driver then has the same freedom with both sides, and mostly rounds them alike.
        if !cases.iter().any(|case| case.keeps_order) {
            correct::drop_decoration(&mut editor, Decoration::NoContraction);
        }
        match self.route {
            Route::Dxil => {
                correct::unswap_carries(&mut editor);
                shake::remainders(&mut editor, &interface, &guard);
            }
            Route::Spirv => shake::logarithms(&mut editor, &interface),
        }
        let module = editor.finish().assemble();
        self.with_driver(|driver| {
            driver.load(&module, &resources, PATIENCE)?;
            driver.run([harness::ROW, 2], &Header::warm_up(), 4 * harness::ROW, PATIENCE).map(drop)
        })
    }

    fn run(&mut self, draw: &Draw) -> Result<Vec<Outcome>, Fault> {
        let grid = Grid { row: harness::ROW };
        let rows = grid.rows(draw.samples.len());
        let (stride, limit) = (1 + draw.case.outputs.len(), self.job.limit);
        let words = self.with_driver(|driver| {
            driver.run([grid.row, rows], &draw.words(), grid.row * rows * stride, limit)
        })?;
        let outcome_of =
            |sample| outcome(&grid.pixels(sample).map(|at| &words[at * stride..][..stride]));
        Ok((0..draw.samples.len()).map(outcome_of).collect())
    }
}

/// Each pixel of a sample's block has a status and its outputs.
fn outcome(block: &[&[u32]]) -> Outcome {
    let count = |flag: u32| block.iter().filter(|pixel| pixel[0] & flag != 0).count();
    let (outputs, discarded) = (&block[0][1..], count(guard::DISCARDED));
    // In GLSL a pixel that is discarded stops, and leaves its neighbours' derivatives undefined.
    if count(guard::DEFINED) < block.len() || (1..block.len()).contains(&discarded) {
        return Outcome::default();
    }
    Outcome {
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
    let mut edits = Vec::new();
    for three in tokens(source).windows(3) {
        if three.iter().map(|token| token.text).eq(["[", "unroll", "]"]) {
            edits.push((three[0].span.start..three[2].span.end, String::new()));
        }
    }
    (!edits.is_empty()).then(|| edited(source, edits))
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
