//! The `main` of a vertex or fragment shader, with its `in` and `out` variables.
//!
//! GL counts y from the bottom and clips depth at -w. Under Direct3D's conventions `main` makes up
//! for both, so that the picture on the screen is the same.

use ir::text::{INDENT, comment};
use ir::{Builtin, EntryPoint, Expr, Function, Module, Port, PortRole, StageFiles, UnaryOp};
use model::program::Conventions;

use crate::print;

const TARGET_HEIGHT: &str = "hlsl_target_height";

pub struct Files;

impl StageFiles for Files {
    fn version(&self) -> &'static str {
        "#version 300 es\n"
    }

    fn preamble(&self) -> &'static str {
        "precision highp float;\nprecision highp int;\n"
    }

    fn adapt(&self, function: &mut Function, conventions: Conventions) {
        ir::each_expr_mut(&mut function.body, &mut |node| {
            if conventions == Conventions::Direct3D
                && matches!(node, Expr::Builtin(Builtin::Ddy, _))
            {
                *node = Expr::unary(UnaryOp::Negate, node.take());
            }
        });
    }

    fn target_height(&self, entry: &EntryPoint) -> Option<&'static str> {
        (entry.conventions == Conventions::Direct3D && entry.reads_position_y)
            .then_some(TARGET_HEIGHT)
    }
}

pub fn lacks(role: PortRole) -> Option<&'static str> {
    match role {
        PortRole::SampleIndex => Some("a pixel function that runs for each sample"),
        PortRole::Varying(_, how) if how.sample => Some("interpolation at each sample"),
        PortRole::Varying(_, how) if how.centroid && how.noperspective => {
            Some("`noperspective` at the centroid")
        }
        PortRole::Coverage => Some("a coverage mask"),
        _ => None,
    }
}

/// The declarations of the variables, then `main`.
pub fn entry_point(module: &Module, entry: &EntryPoint) -> Vec<String> {
    let mut blocks = Vec::new();
    if let Some(height) = Files.target_height(entry) {
        let notice = comment("Set this to the height of the render target, in pixels.", 0);
        blocks.push(format!("{notice}uniform float {height};\n"));
    }
    let inputs = entry.inputs.iter().map(|port| declaration(module, port, "in"));
    let outputs = entry.outputs.iter().map(|port| declaration(module, port, "out"));
    let variables: String = inputs.chain(outputs).flatten().collect();
    blocks.extend((!variables.is_empty()).then_some(variables));

    let main = print::function(module, &entry.spelled(|port| input(entry, port), output));
    let lines = entry.outputs.iter().filter_map(|port| adjustment(entry, port));
    let adjustments: String = lines.map(|line| format!("{:INDENT$}{line}\n", "")).collect();
    blocks.push(format!("{}{adjustments}}}\n", main.trim_end_matches('}')));
    blocks
}

fn declaration(module: &Module, port: &Port, direction: &str) -> Option<String> {
    let qualifier = match port.role {
        PortRole::Attribute(location) | PortRole::Target(location) => {
            format!("layout(location = {location}) ")
        }
        PortRole::Varying(_, how) if how.nointerpolation => "flat ".to_owned(),
        PortRole::Varying(_, how) if how.centroid => "centroid ".to_owned(),
        PortRole::Varying(..) => String::new(),
        _ => return None,
    };
    Some(format!("{qualifier}{direction} {};\n", module.spelled(&port.ty).declare(&port.name)))
}

fn input(entry: &EntryPoint, port: &Port) -> String {
    match port.role {
        PortRole::Position if Files.target_height(entry).is_some() => format!(
            "vec4(gl_FragCoord.x, {TARGET_HEIGHT} - gl_FragCoord.y, gl_FragCoord.z, 1.0 / gl_FragCoord.w)"
        ),
        PortRole::Position => "vec4(gl_FragCoord.xyz, 1.0 / gl_FragCoord.w)".to_owned(),
        PortRole::VertexId => "uint(gl_VertexID)".to_owned(),
        PortRole::InstanceId => "uint(gl_InstanceID)".to_owned(),
        PortRole::IsFrontFace => "gl_FrontFacing".to_owned(),
        PortRole::Varying(_, how) if how.noperspective => {
            format!("({} * gl_FragCoord.w)", port.name)
        }
        _ => port.name.clone(),
    }
}

fn output(port: &Port) -> String {
    match port.role {
        PortRole::Position => "gl_Position".to_owned(),
        PortRole::PointSize => "gl_PointSize".to_owned(),
        PortRole::Depth => "gl_FragDepth".to_owned(),
        _ => port.name.clone(),
    }
}

/// The statement that turns an output's value into the one that GL needs.
fn adjustment(entry: &EntryPoint, port: &Port) -> Option<String> {
    match port.role {
        PortRole::Position if entry.conventions == Conventions::Direct3D => Some(
            "gl_Position.z = 2.0 * gl_Position.z - gl_Position.w; // Direct3D clips depth at 0, and GL at -w."
                .to_owned(),
        ),
        PortRole::Varying(_, how) if how.noperspective => Some(format!(
            "{} *= gl_Position.w; // This cancels the perspective correction.",
            port.name
        )),
        _ => None,
    }
}
