//! What it costs a shader to keep Direct3D's results.

use std::time::Instant;

use anyhow::{Result, anyhow};
use runners::gpu::{Gpu, INPUT};

use super::{Row, Runner};

const SCENE: &str = include_str!("scene.hlsl");
const PIXELS: usize = 1 << 16;

/// Draws the scene as it translates with no flag, and with the bare builtins.
pub fn rows(runner: &Runner) -> Result<Vec<Row>> {
    let (entry, mut gpu) = (runner.save("scene", SCENE.to_owned())?, Gpu::start()?);
    let mut seconds = |command: &str| -> Result<f64> {
        runner.cold(command, ("--entry", &entry))?;
        let library = std::fs::read_to_string(runner.workplace().join("out/scene.wgsl"))?;
        gpu.load(&shader(&library), &[])?.map_err(|log| anyhow!("the scene is rejected: {log}"))?;
        // The driver compiles the shader at its first draw.
        gpu.run(&[0], 1)?;
        let start = Instant::now();
        gpu.run(&[0], PIXELS)?;
        Ok(start.elapsed().as_secs_f64())
    };
    let (default, relaxed) = (seconds("wgsl out")?, seconds("wgsl out --relaxed=*")?);
    let name = "a scene's WGSL, drawn on SwiftShader".to_owned();
    Ok(vec![Row::ratio(name, default, ("with `--relaxed '*'`", relaxed), Some(1.05))])
}

fn shader(library: &str) -> String {
    let (width, height) = (runners::ROW, PIXELS / runners::ROW);
    format!(
        "{library}
        {INPUT} time: array<f32>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {{
            return bitcast<vec4u>(shade(2.0 * at.xy / vec2f({width}, {height}) - 1.0, time[0]));
        }}"
    )
}
