//! All that `verify` must know of one target.

use std::path::Path;
use std::time::Duration;

use runners::drawing::Pictures;
use runners::{Log, Runners};

use super::declaration::Declaration;
use super::source::Source;
use crate::harness::{Dialect, Texts};
use crate::job::{Error, Job};
use crate::plan::{Case, Kernel, Scene, Setup, Subject};
use crate::tokens::Syntax;

const NO_KERNELS: &str = "it has no kernels";

/// A browser's API, and the language that it compiles.
pub trait Engine: Dialect + Syntax + Sync {
    /// How a message calls the API.
    fn name(&self) -> &'static str;

    /// Whether the language has `%` for floats. It then gets SwiftShader's exact remainder, and so
    /// must the reference.
    fn has_float_remainder(&self) -> bool;

    /// Whether the API draws its rows from the bottom, and clips depth at -w.
    fn draws_like_gl(&self) -> bool;

    /// How the language writes its types, and the globals that a host declares.
    fn language(&self) -> &dyn registry::Dialect;

    /// The text under test as the harness runs it: with variables for uniforms, and its derivatives noted.
    fn instrument(&self, texts: &Texts) -> String;

    /// The text of a shader for these cases, up to the calls themselves.
    fn shader(&self, texts: &Texts, instrumented: &str, cases: &[Case]) -> String;

    /// Takes a browser for the time that the result lives.
    fn open<'r>(&self, runners: &'r Runners) -> Result<Box<dyn Tab + 'r>, runners::Error>;

    /// Has each of the language's compilers take the text as it stands, with its uniforms as uniforms,
    /// and run every function that it can. The functions' loops must end for arguments of zero.
    fn run_whole(&self, runners: &Runners, text: &str) -> Result<(), Box<dyn std::error::Error>> {
        Ok(self.open(runners)?.compile(text)??)
    }

    /// If this line of a compiler's log is an error, gives the line that it is about and its message.
    fn complaint<'l>(&self, log_line: &'l str) -> Option<(usize, &'l str)>;

    /// Reads a hand-written file, leaving out what belongs to a whole shader.
    fn read_port(&self, job: &Job, file: &Path) -> Result<(Vec<Declaration>, Source), Error>;
}

/// Draws with a program as its host would, from what the registry says.
pub trait Canvas {
    /// Takes the text of the vertex stage and of the pixel stage, and binds the textures.
    fn link(
        &mut self,
        sources: [&str; 2],
        subject: &Subject,
    ) -> Result<Result<(), Log>, runners::Error>;

    fn draw(&mut self, subject: &Subject, scene: &Scene) -> Result<Pictures, runners::Error>;
}

/// A running browser. An inner error is the log of a compiler that rejects the text.
pub trait Tab: Canvas + Send {
    /// Compiles declarations that stand alone.
    fn compile(&mut self, declarations: &str) -> Result<Result<(), Log>, runners::Error>;

    /// Makes the shader the one that runs, with the cases' textures and samplers bound.
    fn load(
        &mut self,
        shader: &str,
        texts: &Texts,
        cases: &[Case],
    ) -> Result<Result<(), Log>, runners::Error>;

    /// Draws that many pixels, and gives the four words of each.
    fn run(&mut self, input: &[u32], pixels: usize) -> Result<Vec<u32>, runners::Error>;

    /// Makes the text the one whose kernel [`Tab::dispatch`] runs. `example` is any of its setups. Returns the
    /// feature or the limit for want of which it will run outside the browser, if so.
    fn load_kernel(
        &mut self,
        _text: &str,
        _: &Kernel,
        _example: &Setup,
    ) -> Result<Result<Option<String>, Log>, runners::Error> {
        Ok(Err(NO_KERNELS.to_owned()))
    }

    /// Gives the words of each of the kernel's storages afterwards, and none for one that is read-only.
    fn dispatch(
        &mut self,
        _: &Kernel,
        _: &Setup,
    ) -> Result<Result<Vec<Vec<u32>>, Log>, runners::Error> {
        Ok(Err(NO_KERNELS.to_owned()))
    }

    fn set_limit(&mut self, limit: Duration);
}
