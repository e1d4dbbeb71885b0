//! Runs SPIR-V on SwiftShader's Vulkan driver. A child process holds the driver, so that its crash or
//! hang ends only that child.

mod device;
mod drawing;
mod image;
mod kernel;
mod pipeline;
mod resources;
mod server;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub use resources::FIRST_RESOURCE;
pub use server::serve;
use server::{Reply, Request, read_message, write_message};

use crate::drawing::{Drawing, Interface, Pictures};
use crate::gpu::Resource;
use crate::{DEFAULT_LIMIT, Error, naga_spirv};

/// The command with which a program is asked to call [`serve`].
pub const SERVER_COMMAND: &str = "vulkan-server";

/// This vertex shader draws one triangle over the whole target. naga negates y, so in Vulkan's terms the
/// corners are (−1, −1), (3, −1) and (−1, 3).
const COVERING_TRIANGLE: &str = "
@vertex fn main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, index == 1), select(1.0, -3.0, index == 2), 0.0, 1.0);
}";

/// A Vulkan driver in a child process. The first call starts the child, and so does the next after any failure.
pub struct Vulkan {
    program: PathBuf,
    child: Option<Child>,
    limit: Duration,
    /// Whether the linked program draws upside down.
    is_upside_down: bool,
}

impl Vulkan {
    /// `program`, given [`SERVER_COMMAND`] and a driver's path, must call [`serve`].
    pub fn new(program: PathBuf) -> Vulkan {
        Vulkan { program, child: None, limit: DEFAULT_LIMIT, is_upside_down: false }
    }

    /// Sets how long each later call may take.
    pub fn set_limit(&mut self, limit: Duration) {
        self.limit = limit;
    }

    /// Makes a pixel shader the one that [`Vulkan::run`] runs. Its entry point is `main`. In set 0, its
    /// storage buffers 0 and 1 are the input and the output, and the resources follow in order from
    /// [`FIRST_RESOURCE`].
    pub fn load(&mut self, module: &[u32], resources: Vec<Resource>) -> Result<(), Error> {
        let vertex = naga_spirv::entry_point(COVERING_TRIANGLE, "main", &[]).expect("it is valid");
        self.link([&vertex, module], resources, None, true)
    }

    /// Draws a rectangle of pixels, and gives the output buffer, which starts as zeros.
    pub fn run(
        &mut self,
        size: [usize; 2],
        input: &[u32],
        output_words: usize,
    ) -> Result<Vec<u32>, Error> {
        let size = size.map(|length| length as u32);
        let drawing = Drawing { size, vertices: 3, instances: 1, words: Vec::new() };
        self.ask(&Request::Draw { drawing, output_words }, input)
    }

    /// Makes a vertex shader and a pixel shader the program that [`Vulkan::draw`] draws with. They
    /// have the input and the resources as [`Vulkan::load`] says. Upside down, the rows are drawn as GL
    /// draws them, so a pixel's y counts from the bottom of the picture.
    pub fn link(
        &mut self,
        shaders: [&[u32]; 2],
        resources: Vec<Resource>,
        interface: Option<&Interface>,
        is_upside_down: bool,
    ) -> Result<(), Error> {
        self.is_upside_down = is_upside_down;
        let (vertex_words, interface) = (shaders[0].len(), interface.cloned());
        let request = Request::Link { vertex_words, resources, interface, is_upside_down };
        self.ask(&request, &shaders.concat()).map(drop)
    }

    pub fn draw(&mut self, drawing: &Drawing, input: &[u32]) -> Result<Pictures, Error> {
        let words =
            self.ask(&Request::Draw { drawing: drawing.clone(), output_words: 0 }, input)?;
        Ok(drawing.pictures(&words, self.is_upside_down))
    }

    /// Makes a compute shader the one that [`Vulkan::dispatch`] runs. It has the input, the output and the
    /// resources as [`Vulkan::load`] says. Only the kinds of these resources count.
    pub fn load_kernel(
        &mut self,
        module: &[u32],
        resources: Vec<Resource>,
        output_words: usize,
    ) -> Result<(), Error> {
        self.ask(&Request::LoadKernel { resources, output_words }, module).map(drop)
    }

    /// Runs the loaded kernel. Its output is a list: the first word counts the words that follow the second, and both
    /// start as zero. Returns as much of that list as fits, and the words of each writable resource, with none for the
    /// others.
    pub fn dispatch(
        &mut self,
        groups: [u32; 3],
        input: &[u32],
        resources: Vec<Resource>,
    ) -> Result<(Vec<u32>, Vec<Vec<u32>>), Error> {
        let lengths = resources.iter().map(|it| it.writable().map_or(0, |it| it.words.len()));
        let lengths: Vec<usize> = lengths.collect();
        let mut output = self.ask(&Request::Dispatch { groups, resources }, input)?;
        let take_last = |length: &usize| output.split_off(output.len() - length);
        let mut memories: Vec<Vec<u32>> = lengths.iter().rev().map(take_last).collect();
        memories.reverse();
        Ok((output, memories))
    }

    fn ask(&mut self, request: &Request, words: &[u32]) -> Result<Vec<u32>, Error> {
        let mut child = self.child.take().map_or_else(|| self.start(), Ok)?;
        // Where the child has ended, the missing reply says so.
        _ = write_message(child.process.stdin.as_mut().expect("it is piped"), request, words);
        let output = child.reply(self.limit)?;
        self.child = Some(child);
        Ok(output)
    }

    fn start(&self) -> Result<Child, Error> {
        let library = crate::find_swiftshader()?;
        let unusable = |why: &dyn std::fmt::Display| {
            Error::Unavailable(format!("cannot use {}: {why}", library.display()))
        };
        let mut command = Command::new(&self.program);
        command.arg(SERVER_COMMAND).arg(&library);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = process::Guard::spawn(command).map_err(|error| unusable(&error))?;
        let mut output = process.stdout.take().expect("it is piped");
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while read_message(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        let child = Child { process, replies };
        child.reply(DEFAULT_LIMIT).map_err(|error| unusable(&error))?;
        Ok(child)
    }
}

struct Child {
    process: process::Guard,
    replies: Receiver<(Reply, Vec<u32>)>,
}

impl Child {
    fn reply(&self, limit: Duration) -> Result<Vec<u32>, Error> {
        let broken = |how: &str| Error::Driver(format!("the Vulkan driver {how}"));
        match self.replies.recv_timeout(limit) {
            Ok((Ok(()), words)) => Ok(words),
            Ok((Err(why), _)) => Err(broken(&format!("failed: {why}"))),
            Err(RecvTimeoutError::Timeout) => Err(Error::DriverTimedOut(limit)),
            Err(RecvTimeoutError::Disconnected) => Err(broken("crashed")),
        }
    }
}
