//! Assembly in, assembly out, for the passes' tests. The assembler is the real spirv-as.

use std::collections::HashMap;
use std::io::Write;
use std::process::Stdio;

use model::Direction;
use model::shard::Plan;
use rspirv::binary::Disassemble;
use rspirv::spirv::Word;
use toolchain::{Settings, Tool};

use crate::ir::Ir;
use crate::roles::Roles;

const START: &str = r#"
    OpCapability Shader
    OpCapability RayQueryKHR
    OpExtension "SPV_KHR_ray_query"
    %std = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
"#;

const TYPES: &str = "
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %to_bool = OpTypePointer Function %bool
    %to_float = OpTypePointer Function %float
    %one = OpConstant %float 1
    %action = OpTypeFunction %void
";

/// A module in which each id that starts with a letter has its name as its `OpName`, with a `.`
/// for each `DOT`. `%_x` has none.
pub fn assemble(annotations: &str, body: &str) -> Vec<u8> {
    let text = format!("{TYPES}{body}");
    let defined = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix('%')?.split_once(" = "))
        .map(|(name, _)| name);
    let names: String = defined
        .filter(|name| !name.starts_with('_'))
        .map(|name| format!("OpName %{name} \"{}\"\n", name.replace("DOT", ".")))
        .collect();
    let assembler = toolchain::ensure(&Settings::from_env().unwrap(), Tool::SpirvAs).unwrap();
    let mut command = assembler.command(["--target-env", "spv1.5", "-", "-o", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "{START}{names}{annotations}{text}").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}

/// A function without parameters or a result.
pub fn action(name: &str, code: &str) -> String {
    format!(
        "%{name} = OpFunction %void None %action\n%_{name} = OpLabel\n{code}\nOpReturn\nOpFunctionEnd\n"
    )
}

pub fn load(body: &str) -> (Ir, Roles) {
    let ir = Ir::load(&assemble("", body)).unwrap();
    let roles = Roles::read(&ir, &Plan::default()).unwrap();
    (ir, roles)
}

pub fn plan(directions: &[Direction], sentinel: Option<u32>) -> Plan {
    Plan {
        directions: [(0, directions.to_vec())].into(),
        wanted: Vec::new(),
        sentinels: sentinel.map(|sentinel| ("MAX".to_owned(), sentinel)).into_iter().collect(),
    }
}

/// The module's instructions, one a line, with names for the ids that have one and `%_` for the rest.
pub fn listing(ir: &Ir) -> String {
    let names: &HashMap<Word, String> = &ir.names;
    let spell = |word: &str| match word.strip_prefix('%').and_then(|id| id.parse().ok()) {
        Some(id) => format!("%{}", names.get(&id).map_or("_", String::as_str)),
        None => word.to_owned(),
    };
    let line = |instruction: &rspirv::dr::Instruction| {
        instruction.disassemble().split_whitespace().map(spell).collect::<Vec<_>>().join(" ") + "\n"
    };
    ir.module.all_inst_iter().map(line).collect()
}

/// Asserts that these lines follow one another in the listing.
#[track_caller]
pub fn assert_has(ir: &Ir, lines: &str) {
    let (listing, lines): (_, String) =
        (listing(ir), lines.lines().map(|line| format!("{}\n", line.trim())).collect());
    assert!(listing.contains(&lines), "missing:\n{lines}in:\n{listing}");
}

#[track_caller]
pub fn assert_lacks(ir: &Ir, text: &str) {
    let listing = listing(ir);
    assert!(!listing.contains(text), "{text} is in:\n{listing}");
}
