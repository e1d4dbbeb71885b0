//! The speed of translated kernels, beside that of ports which were written in WGSL.

use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use model::MemoryAccess;
use runners::gpu::{Bound, Dispatch, Gpu, Resource};
use runners::memory::{Memory, MemoryForm};

use super::{Row, Runner};

const ELEMENTS: u32 = 1 << 14;
const THREADS: u32 = 64;
/// Each kernel, with as many dispatches as outweigh the copying of its buffers.
const KERNELS: [(&str, usize); 3] = [("Move", 600), ("Scan", 200), ("Count", 600)];

pub fn rows(runner: &Runner) -> Result<Vec<Row>> {
    let entry = runner.save("kernels", include_str!("kernels.hlsl").to_owned())?;
    runner.cold("wgsl out", ("--entry", &entry))?;
    let translated = std::fs::read_to_string(runner.workplace().join("out/kernels.wgsl"))?;
    let (mut gpu, bindings) = (Gpu::start()?, bindings());
    let row = |(kernel, repeats): (&str, usize)| {
        let mut run = |text: &str| -> Result<(f64, Vec<Vec<u32>>)> {
            let rejected = |log| anyhow!("`{kernel}` is rejected: {log}");
            let groups = [ELEMENTS / THREADS, 1, 1];
            let once = Dispatch { kernel: kernel.to_owned(), groups, bindings: vec![0, 1, 2, 3] };
            gpu.load_kernels(text)?.map_err(rejected)?;
            // The driver compiles at the first dispatch.
            let left = gpu.dispatch(&bindings, std::slice::from_ref(&once))?.map_err(rejected)?;
            let start = Instant::now();
            gpu.dispatch(&bindings, &vec![once; repeats])?.map_err(rejected)?;
            Ok((start.elapsed().as_secs_f64(), left))
        };
        let (ours, port) = (run(&translated)?, run(include_str!("kernels.wgsl"))?);
        ensure!(ours.1 == port.1, "the port of `{kernel}` leaves other bytes");
        let name = format!("the kernel `{kernel}`, on SwiftShader");
        Ok(Row::ratio(name, ours.0, ("written in WGSL", port.0), Some(1.05)))
    };
    KERNELS.into_iter().map(row).collect()
}

/// The kernels' buffers: the motes, the keys, the sums and the bins.
fn bindings() -> Vec<Bound> {
    let scattered = |count: u32| (0..count).map(|index| index.wrapping_mul(2_654_435_761) >> 8);
    let floats = scattered(7 * ELEMENTS).map(|bits| (bits as f32 / (1 << 24) as f32).to_bits());
    let buffers = [
        (MemoryAccess::ReadWrite, floats.collect()),
        (MemoryAccess::Read, scattered(ELEMENTS).collect()),
        (MemoryAccess::ReadWrite, vec![0; ELEMENTS as usize]),
        (MemoryAccess::ReadWrite, vec![0; THREADS as usize]),
    ];
    let bound = |(binding, (access, words))| {
        let resource = Resource::Memory(Memory { form: MemoryForm::Buffer, access, words });
        Bound { group: 0, binding, resource }
    };
    (0..).zip(buffers).map(bound).collect()
}
