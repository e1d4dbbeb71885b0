//! Runs the text under test as a fragment shader in a browser.

use std::path::{Path, PathBuf};

use model::Type;
use model::program::Stage;
use runners::Compiled;
use runners::drawing::Pictures;

use super::engine::{Tab, WebApi};
use crate::harness::{
    Draw, Fault, Grid, Header, PATIENCE, SampleResult, Side, Texts, calls, stand_ins,
};
use crate::job::{Error, Job};
use crate::plan::{Case, Kernel, ProgramPlan, Scene, Setup};

/// The harness binds its textures and samplers from here on, far above a library's own.
const FIRST_BINDING: usize = 900;
/// With this message the browser objects to the harness's sampler, and not to the text.
const CANNOT_BLEND: &str = "but used statically with a sampler";

pub struct BrowserSide<'a> {
    pub engine: &'a dyn WebApi,
    pub tab: Box<dyn Tab + 'a>,
    texts: &'a Texts<'a>,
    instrumented: String,
    file: PathBuf,
}

impl<'a> BrowserSide<'a> {
    /// Opens a browser. The last shader that it runs is kept in `folder`.
    pub fn start(
        engine: &'a dyn WebApi,
        texts: &'a Texts<'a>,
        folder: &Path,
    ) -> Result<BrowserSide<'a>, Error> {
        let file = folder.join("batch").with_extension(texts.job.library().language.extension());
        let (tab, instrumented) = (engine.open(texts.job.runners)?, engine.instrument(texts));
        Ok(BrowserSide { engine, tab, texts, instrumented, file })
    }

    /// Writes the whole shader: the library, the resources that are passed to it, the mutants, and the calls.
    fn shader(&self, cases: &[Case]) -> String {
        let BrowserSide { engine, texts, .. } = *self;
        let mut shader = engine.shader(texts, &self.instrumented, cases);
        let originals = cases.iter().filter(|case| case.mutant == 0);
        let first = FIRST_BINDING + texts.job.library().uniforms.len();
        for (number, it) in (first..).zip(originals.flat_map(|case| case.values.passed())) {
            let ty = Type::Opaque(it.ty);
            shader += &texts.named(&engine.api().language.stand_in(&it.target_name, &ty, number));
        }
        shader.extend(cases.iter().map(|case| &*case.extra_text));
        shader + &texts.named(&calls(engine, cases))
    }

    /// Makes a translated program the one that [`BrowserSide::draw`] draws with.
    pub fn link(&mut self, subject: &ProgramPlan) -> Result<(), Fault> {
        let job = self.texts.job;
        let [vertex, pixel] =
            Stage::ALL.map(|it| job.translation.source_of(subject.program, it).unwrap_or_default());
        self.tab.set_limit(PATIENCE);
        let linked = self.tab.link([&vertex, &pixel], subject);
        self.tab.set_limit(job.limit);
        self.accepted(linked)
    }

    pub fn draw(&mut self, subject: &ProgramPlan, scene: &Scene) -> Result<Pictures, Fault> {
        self.tab.draw(subject, scene).map_err(|error| self.fault(error))
    }

    /// Compiles the text under test, as [`Dispatcher::load_kernel`](super::engine::Dispatcher::load_kernel) does.
    pub fn load_kernel(
        &mut self,
        kernel: &Kernel,
        example: &Setup,
    ) -> Result<Option<String>, Fault> {
        self.tab.set_limit(PATIENCE);
        let loaded = self.tab.load_kernel(&self.texts.tested, kernel, example);
        let lacking = self.accepted(loaded)?;
        // The driver compiles at the first dispatch.
        let (uniforms, memories) = (example.uniforms.clone(), example.memories.clone());
        self.dispatch(kernel, &Setup { groups: [0; 3], uniforms, memories })?;
        self.tab.set_limit(self.texts.job.limit);
        Ok(lacking)
    }

    pub fn dispatch(&mut self, kernel: &Kernel, setup: &Setup) -> Result<Vec<Vec<u32>>, Fault> {
        let ran = self.tab.dispatch(kernel, setup);
        self.accepted(ran)
    }

    fn accepted<T>(&self, compiled: Compiled<T>) -> Result<T, Fault> {
        compiled.map_err(|error| self.fault(error))?.map_err(|log| {
            match log.contains(CANNOT_BLEND) {
                true => Fault::CannotBlend,
                false => self.engine.api().rejection(log),
            }
        })
    }

    fn fault(&self, error: runners::Error) -> Fault {
        Fault::of_runner(error, self.texts.job.library().language)
    }
}

impl Side for BrowserSide<'_> {
    fn load(&mut self, cases: &[Case]) -> Result<(), Fault> {
        let (job, shader) = (self.texts.job, self.shader(cases));
        std::fs::write(&self.file, &shader).map_err(Error::from)?;
        self.tab.set_limit(PATIENCE);
        let loaded = self.tab.load(&shader, self.texts, cases);
        self.accepted(loaded)?;
        self.tab.run(&Header::warm_up(), 1).map_err(|error| self.fault(error))?;
        self.tab.set_limit(job.limit);
        Ok(())
    }

    /// A pixel yields four words, so a sample takes a block of pixels for each four outputs.
    fn run(&mut self, draw: &Draw) -> Result<Vec<SampleResult>, Fault> {
        let outputs = draw.case.outputs.len();
        let (grid, blocks) = (Grid { row: runners::ROW }, outputs.div_ceil(4));
        let [last, ..] = grid.pixels(draw.samples.len() * blocks - 1);
        let pixels = self.tab.run(&draw.words(), last + 1).map_err(|error| self.fault(error))?;
        let mut outcomes = Vec::new();
        for sample in 0..draw.samples.len() {
            let mut words = Vec::new();
            for block in sample * blocks..(sample + 1) * blocks {
                let [corner, ..] = grid.pixels(block);
                words.extend(&pixels[4 * corner..][..4]);
            }
            words.truncate(outputs);
            outcomes.push(SampleResult { words, gaps: Vec::new() });
        }
        Ok(outcomes)
    }
}

/// Puts a target's text between the uniforms and the functions that it leaves to its consumer. Its
/// lines keep their numbers.
pub fn as_consumed(job: &Job, engine: &dyn WebApi, text: &str) -> String {
    let mut whole = String::new();
    let (library, language) = (job.library(), engine.api().language);
    for (number, uniform) in library.uniforms.iter().enumerate().filter(|(_, it)| it.is_extern) {
        whole += &language.stand_in(&uniform.target_name, &uniform.ty, FIRST_BINDING + number);
    }
    // A directive must start its line.
    if text.starts_with('#') && !whole.is_empty() {
        whole.push('\n');
    }
    format!("{whole}{text}\n{}", stand_ins(job, engine))
}
