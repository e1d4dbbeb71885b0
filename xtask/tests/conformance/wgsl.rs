//! A case's WGSL, on both Tint and naga.
//!
//! Each call is respelled as an HLSL function, and translated along with the library. Tint runs
//! those in Chromium. naga makes SPIR-V of all the code, and the calls that need no binding run on
//! Chromium's Vulkan driver.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use libtest_mimic::Failed;
use regex_lite::Regex;
use runners::gpu::{self, Gpu};
use runners::vulkan::Vulkan;
use serde_json::Value;

use crate::case::{Call, Case, Due, check_patterns};
use crate::support::{Outcome, Project};
use crate::{bindings, respell};

/// One browser serves every case.
static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Mutex::new(Gpu::start().unwrap()));

pub fn check(case: &Case) -> Result<(), Failed> {
    let project = case.project();
    let is_due = case.wgsl.outcome.unwrap_or(case.outcome) == Due::Translates;
    if (!is_due || case.needs_newer_dxc(&project)) && !case.translates_to(&project, "wgsl")? {
        return Ok(());
    }
    let mut by_defines: BTreeMap<&str, Vec<Call>> = BTreeMap::from([("", Vec::new())]);
    for call in case.calls.iter().filter(|call| call.glsl_only.is_none()) {
        by_defines.entry(&call.defines).or_default().extend([call.clone(), call.at_run_time()]);
    }
    for (defines, calls) in by_defines {
        let built = Built::of(case, &project, defines, &calls)?;
        if defines.is_empty() {
            check_patterns(&built.text, &case.wgsl.present, &case.wgsl.absent)?;
        }
        let ran = built.on_tint().and_then(|()| built.on_naga());
        ran.map_err(|failed| format!("{}\n{}", failed.message().unwrap_or_default(), built.text))?;
    }
    Ok(())
}

struct Built<'b> {
    /// The library with its calls, and the case's prelude.
    text: String,
    registry: Value,
    calls: &'b [Call],
}

impl<'b> Built<'b> {
    /// WGSL has no preprocessor, so a consumer's `defines` go to the build.
    fn of(
        case: &Case,
        project: &Project,
        defines: &str,
        calls: &'b [Call],
    ) -> Result<Built<'b>, Failed> {
        let library =
            String::from_utf8_lossy(&std::fs::read(project.path("lib.hlsl"))?).into_owned();
        let mut hlsl = "#include \"lib.hlsl\"\n".to_owned();
        for (number, call) in calls.iter().enumerate() {
            hlsl += &respell::function(&format!("case_call_{number}"), call, &library);
        }
        project.write("calls.hlsl", hlsl);
        let mut command =
            project.command(&["wgsl", "out", "--entry", "calls.hlsl", "--group", "1"]);
        command.args(&case.flags);
        if !calls.is_empty() && case.flags.iter().any(|flag| flag == "--only") {
            command.args(["--only", "case_call_*"]);
        }
        for line in defines.lines().filter(|line| !line.trim().is_empty()) {
            let define = Regex::new(r"^#define (\w+) ?(.*)$")?
                .captures(line)
                .ok_or("it needs `glsl_only`")?;
            command.args([
                "-D",
                format!("{}={}", &define[1], define[2].replace("vec", "float"))
                    .trim_end_matches('='),
            ]);
        }
        let outcome = Outcome::of(&mut command);
        if outcome.status != Some(0) {
            return Err(
                format!("not translated; does a call need `hlsl`?\n{}", outcome.said).into()
            );
        }
        let text = project.read("out/calls.wgsl") + &case.wgsl.prelude;
        Ok(Built {
            text,
            registry: serde_json::from_str(&project.read("out/registry.json"))?,
            calls,
        })
    }

    fn list(&self, key: &str) -> &[Value] {
        self.registry[key].as_array().map_or(&[], Vec::as_slice)
    }

    /// The registry's entry for the call of that number.
    fn function(&self, number: usize) -> &Value {
        let is_it = |function: &&Value| function["hlsl_name"] == format!("case_call_{number}");
        self.list("functions").iter().find(is_it).expect("the registry lists every function")
    }

    /// Whether that call reads the uniform from a binding.
    fn binds(&self, number: usize, uniform: &Value) -> bool {
        let names = self.function(number)["uniforms"].as_array();
        uniform["binding"].is_object()
            && names.is_some_and(|names| names.contains(&uniform["wgsl_name"]))
    }

    /// The text, and a function `shaderport_call` that makes the call whose number is the first input.
    fn with_calls(&self, numbers: &[usize]) -> Result<String, Failed> {
        let mut text = format!("{}\nfn shaderport_call(position: vec4f) -> vec4u {{\n", self.text);
        for &number in numbers {
            let function = self.function(number);
            let name = function["wgsl_name"].as_str().ok_or(function["reason"].to_string())?;
            text += &format!(
                "if shaderport_input[0] == {number} {{
                     return bitcast<vec4u>({name}(f32(shaderport_input[1]), position));
                 }}\n"
            );
        }
        Ok(text + "return vec4u();\n}\n")
    }

    fn on_tint(&self) -> Result<(), Failed> {
        let gpu = &mut GPU.lock().unwrap_or_else(PoisonError::into_inner);
        if self.calls.is_empty() {
            return Ok(gpu
                .compile(&self.text)?
                .map_err(|log| format!("Tint rejects it:\n{log}"))?);
        }
        // A call and its run-time form share their bindings with no other.
        let together = if self.list("uniforms").is_empty() { self.calls.len() } else { 2 };
        for numbers in Vec::from_iter(0..self.calls.len()).chunks(together) {
            let module = format!(
                "{}{} shaderport_input: array<u32>;
                 @fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4u {{
                     return shaderport_call(position);
                 }}",
                self.with_calls(numbers)?,
                gpu::INPUT
            );
            let is_needed = |uniform: &&Value| {
                uniform["binding"]["placement"].is_object()
                    || numbers.iter().any(|&number| self.binds(number, uniform))
            };
            let needed: Vec<Value> =
                self.list("uniforms").iter().filter(is_needed).cloned().collect();
            gpu.load(&module, &bindings::of(&needed, &self.calls[numbers[0]])?)?
                .map_err(|log| format!("Tint rejects it:\n{log}"))?;
            for &number in numbers {
                judge("Tint", &self.calls[number], &gpu.run(&[number as u32, 0], 1)?)?;
            }
        }
        Ok(())
    }

    fn on_naga(&self) -> Result<(), Failed> {
        let needs_binding =
            |number: usize| self.list("uniforms").iter().any(|uniform| self.binds(number, uniform));
        let numbers: Vec<usize> =
            (0..self.calls.len()).filter(|&number| !needs_binding(number)).collect();
        let module = format!(
            "{}@group(0) @binding(0) var<storage> shaderport_input: array<u32>;
             @group(0) @binding(1) var<storage, read_write> shaderport_output: vec4u;
             @fragment fn main(@builtin(position) position: vec4f) {{
                 let result = shaderport_call(position);
                 if position.x + position.y < 1.5 {{ shaderport_output = result; }}
             }}",
            self.with_calls(&numbers)?
        );
        let (module, info) = wgsl::check(&module)?;
        // It writes every function, called or not, and panics on some that it has validated.
        let spirv = naga::back::spv::write_vec(&module, &info, &Default::default(), None)?;
        if numbers.is_empty() {
            return Ok(());
        }
        let mut vulkan = Vulkan::new(env!("CARGO_BIN_EXE_shaderport").into());
        vulkan.load(&spirv, Vec::new())?;
        for number in numbers {
            judge("naga", &self.calls[number], &vulkan.run([2, 2], &[number as u32, 0], 4)?)?;
        }
        Ok(())
    }
}

fn judge(engine: &str, call: &Call, words: &[u32]) -> Result<(), Failed> {
    let got: Vec<f32> = words.iter().map(|&word| f32::from_bits(word)).collect();
    Ok(call
        .judge(&got)
        .map_err(|failed| format!("on {engine}, {}", failed.message().unwrap_or_default()))?)
}
