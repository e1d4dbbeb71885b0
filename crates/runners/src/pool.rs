//! Browsers and Vulkan drivers that stay running between uses, since starting one costs more than
//! most of the work that it is given.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Mutex;

use crate::gpu::Gpu;
use crate::vulkan::Vulkan;
use crate::{DEFAULT_LIMIT, Error, Gl};

/// Lends an idle runner, or starts one if all are in use. Each comes with the default time limit,
/// whatever its last user set. They end when this is dropped.
pub struct Runners {
    program: PathBuf,
    gl: Mutex<Vec<Gl>>,
    gpu: Mutex<Vec<Gpu>>,
    vulkan: Mutex<Vec<Vulkan>>,
}

impl Runners {
    /// `program` serves Vulkan, as [`Vulkan::new`] describes. Nothing starts until it is asked for.
    pub fn new(program: impl Into<PathBuf>) -> Runners {
        let (gl, gpu, vulkan) = Default::default();
        Runners { program: program.into(), gl, gpu, vulkan }
    }

    pub fn gl(&self) -> Result<Lease<'_, Gl>, Error> {
        let mut gl = Lease::new(&self.gl, Gl::start)?;
        gl.set_limit(DEFAULT_LIMIT);
        Ok(gl)
    }

    pub fn gpu(&self) -> Result<Lease<'_, Gpu>, Error> {
        let mut gpu = Lease::new(&self.gpu, Gpu::start)?;
        gpu.set_limit(DEFAULT_LIMIT);
        Ok(gpu)
    }

    pub fn vulkan(&self) -> Result<Lease<'_, Vulkan>, Error> {
        let mut vulkan = Lease::new(&self.vulkan, || Ok(Vulkan::new(self.program.clone())))?;
        vulkan.set_limit(DEFAULT_LIMIT);
        Ok(vulkan)
    }
}

/// The sole use of one runner, which goes back to its pool when this is dropped.
pub struct Lease<'r, T> {
    idle: &'r Mutex<Vec<T>>,
    runner: Option<T>,
}

impl<'r, T> Lease<'r, T> {
    fn new(
        idle: &'r Mutex<Vec<T>>,
        start: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Lease<'r, T>, Error> {
        let found = idle.lock().unwrap().pop();
        Ok(Lease { idle, runner: Some(found.map_or_else(start, Ok)?) })
    }
}

impl<T> Deref for Lease<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.runner.as_ref().expect("only dropping takes it")
    }
}

impl<T> DerefMut for Lease<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.runner.as_mut().expect("only dropping takes it")
    }
}

impl<T> Drop for Lease<'_, T> {
    fn drop(&mut self) {
        self.idle.lock().unwrap().extend(self.runner.take());
    }
}
