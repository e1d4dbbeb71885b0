//! All that `verify` must know of one target.

use std::time::Duration;

use runners::drawing::Pictures;
use runners::{Compiled, Error, Log, Runners};

use super::declaration::Handwriting;
use crate::harness::{Fault, HarnessDialect, Texts};
use crate::plan::{Case, Kernel, ProgramPlan, Scene, Setup};

const NO_KERNELS: &str = "it has no kernels";

/// The plain facts about a browser's API and its language.
pub struct Api {
    /// Messages call the API by this name.
    pub name: &'static str,
    /// How the language writes its types, and the globals that a host declares.
    pub language: &'static dyn registry::Dialect,
    /// The language has `%` for floats. It then gets SwiftShader's exact remainder, and so must the
    /// reference.
    pub has_float_remainder: bool,
    /// The API draws its rows from the bottom, and clips depth at -w.
    pub draws_like_gl: bool,
}

impl Api {
    pub fn rejection(&self, log: Log) -> Fault {
        Fault::Rejected { engine: self.name, language: self.language.language(), log }
    }
}

/// A browser's API, and the language that it compiles.
pub trait WebApi: HarnessDialect + Handwriting + Sync {
    fn api(&self) -> Api;

    /// Returns the text under test as the harness runs it. Its derivatives are noted, and each uniform is a
    /// variable, so that the harness can give it another value for each sample.
    fn instrument(&self, texts: &Texts) -> String;

    /// Writes the text of a shader for these cases, up to the calls themselves.
    fn shader(&self, texts: &Texts, instrumented: &str, cases: &[Case]) -> String;

    /// Takes a browser for the time that the result lives.
    fn open<'r>(&self, runners: &'r Runners) -> Result<Box<dyn Tab + 'r>, Error>;

    /// Has each of the language's compilers take the text as it stands, with its uniforms as uniforms,
    /// and run every function that it can. The functions' loops must end for arguments of zero.
    fn run_whole(&self, runners: &Runners, text: &str) -> Result<(), Box<dyn std::error::Error>> {
        Ok(self.open(runners)?.compile(text)??)
    }
}

/// Draws with a program as its host would, from what the registry says.
pub trait Canvas {
    /// Takes the text of the vertex stage and of the pixel stage, and binds the textures.
    fn link(&mut self, sources: [&str; 2], subject: &ProgramPlan) -> Compiled;

    fn draw(&mut self, subject: &ProgramPlan, scene: &Scene) -> Result<Pictures, Error>;
}

/// Dispatches kernels. A language that has none keeps the methods as they are here.
pub trait Dispatcher {
    /// Compiles the text for [`Dispatcher::dispatch`], given any setup of the kernel. If the browser's device lacks a
    /// feature or a limit, returns its name, and the kernel will run outside the browser.
    fn load_kernel(&mut self, _text: &str, _: &Kernel, _: &Setup) -> Compiled<Option<String>> {
        Ok(Err(NO_KERNELS.to_owned()))
    }

    /// Gives the words of each of the kernel's storages afterwards, and none for one that is read-only.
    fn dispatch(&mut self, _: &Kernel, _: &Setup) -> Compiled<Vec<Vec<u32>>> {
        Ok(Err(NO_KERNELS.to_owned()))
    }
}

/// A running browser.
pub trait Tab: Canvas + Dispatcher + Send {
    /// Compiles declarations that stand alone.
    fn compile(&mut self, declarations: &str) -> Compiled;

    /// Makes the shader the one that runs, with the cases' textures and samplers bound.
    fn load(&mut self, shader: &str, texts: &Texts, cases: &[Case]) -> Compiled;

    /// Draws that many pixels, and gives the four words of each.
    fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, Error>;

    fn set_limit(&mut self, limit: Duration);
}
