//! The child process that holds Vulkan, so that a crash or a hang of the driver ends only it.
//!
//! Both ways, a message is its length in words and then the words. The first word says what it is.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::{Device, Resource};
use crate::Error;
use crate::side::{Fault, PATIENCE};

/// Then the number of resources, four words for each, and a SPIR-V module.
const LOAD: u32 = 0;
/// Then the width and height in pixels, the length of the output, and the input.
const RUN: u32 = 1;
/// Then the output.
const DONE: u32 = 2;
/// Then a message, one character a word.
const FAILED: u32 = 3;

pub struct Driver {
    child: process::Guard,
    replies: Receiver<Vec<u32>>,
}

impl Driver {
    /// `command` is a [`Host::vulkan_server`](crate::Host::vulkan_server).
    pub fn start(mut command: Command) -> Result<Driver, Error> {
        let library = runners::find_swiftshader()?;
        command.arg(&library).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child =
            process::Guard::spawn(command).map_err(|error| Error::Tool(error.to_string()))?;
        let mut output = child.stdout.take().expect("it is piped");
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while read_message(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        let driver = Driver { child, replies };
        match driver.reply(PATIENCE) {
            Ok(_) => Ok(driver),
            Err(fault) => Err(runners::Error::Unavailable(format!(
                "cannot use {}: {fault}",
                library.display()
            ))
            .into()),
        }
    }

    pub fn load(
        &mut self,
        module: &[u32],
        resources: &[Resource],
        limit: Duration,
    ) -> Result<(), Fault> {
        let mut request = vec![LOAD, resources.len() as u32];
        request.extend(resources.iter().flat_map(|resource| resource.to_words()));
        request.extend(module);
        self.ask(&request, limit).map(drop)
    }

    pub fn run(
        &mut self,
        [width, height]: [usize; 2],
        input: &[u32],
        output_words: usize,
        limit: Duration,
    ) -> Result<Vec<u32>, Fault> {
        self.ask(&[&[RUN, width as u32, height as u32, output_words as u32], input].concat(), limit)
    }

    fn ask(&mut self, request: &[u32], limit: Duration) -> Result<Vec<u32>, Fault> {
        // Where the child has ended, the missing reply says so.
        _ = write_message(self.child.stdin.as_mut().expect("it is piped"), request);
        self.reply(limit)
    }

    fn reply(&self, limit: Duration) -> Result<Vec<u32>, Fault> {
        match self.replies.recv_timeout(limit).as_deref() {
            Ok([DONE, output @ ..]) => Ok(output.to_vec()),
            Ok(reply) => {
                let text: String =
                    reply.iter().skip(1).filter_map(|&c| char::from_u32(c)).collect();
                Err(Fault::Unchecked(format!("the Vulkan driver failed: {text}")))
            }
            Err(RecvTimeoutError::Timeout) => {
                Err(Fault::TimedOut { language: "HLSL".to_owned(), limit })
            }
            Err(_) => Err(Fault::Unchecked("the Vulkan driver crashed".to_owned())),
        }
    }
}

/// Runs a SPIR-V pixel shader on 2 by 2 pixels, once for each input. Its entry point is `main`, and its
/// storage buffers 0 and 1 are the input and the output. `server` is a [`Host::vulkan_server`](crate::Host::vulkan_server).
pub fn run_pixel_shader(
    server: Command,
    spirv: &[u32],
    inputs: &[Vec<u32>],
    output_words: usize,
) -> Result<Vec<Vec<u32>>, Error> {
    let failed = |fault: Fault| Error::Refused(fault.to_string());
    let mut driver = Driver::start(server)?;
    driver.load(spirv, &[], PATIENCE).map_err(failed)?;
    inputs
        .iter()
        .map(|input| driver.run([2, 2], input, output_words, PATIENCE).map_err(failed))
        .collect()
}

/// Answers requests on standard input until it closes. `library` is SwiftShader's Vulkan driver.
pub fn serve_vulkan(library: &Path) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut answer = |result: Result<Vec<u32>, String>| match result {
        Ok(words) => write_message(&mut output, &[&[DONE], &words[..]].concat()),
        Err(text) => {
            let words: Vec<u32> = [FAILED].into_iter().chain(text.chars().map(u32::from)).collect();
            write_message(&mut output, &words)
        }
    };
    let mut device = match Device::open(library) {
        Ok(device) => device,
        Err(error) => return answer(Err(error.to_string())),
    };
    answer(Ok(Vec::new()))?;
    while let Ok(request) = read_message(&mut input) {
        let result = match request[..] {
            [LOAD, count, ref words @ ..] => {
                let (resources, module) = words.split_at(4 * count as usize);
                let (resources, _) = resources.as_chunks();
                let resources: Vec<_> = resources.iter().map(Resource::from_words).collect();
                device.load(module, &resources).map(|()| Vec::new())
            }
            [RUN, width, height, length, ref words @ ..] => {
                device.run(ash::vk::Extent2D { width, height }, words, length as usize)
            }
            _ => return Err(io::Error::other("an unknown request")),
        };
        answer(result.map_err(|error| error.to_string()))?;
    }
    Ok(())
}

fn read_message(stream: &mut impl Read) -> io::Result<Vec<u32>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut words = vec![0u32; u32::from_ne_bytes(length) as usize];
    stream.read_exact(bytemuck::cast_slice_mut(&mut words))?;
    Ok(words)
}

fn write_message(stream: &mut impl Write, words: &[u32]) -> io::Result<()> {
    stream.write_all(&(words.len() as u32).to_ne_bytes())?;
    stream.write_all(bytemuck::cast_slice(words))?;
    stream.flush()
}
