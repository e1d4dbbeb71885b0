//! A `@vertex` or `@fragment` function, which takes its inputs as parameters and returns its outputs.

use ir::text::INDENT;
use ir::{EntryPoint, Expr, Module, Port, PortRole, Stmt};
use model::program::Stage;

/// The struct of the outputs, if there are several, then the function.
pub fn entry_point(module: &Module, entry: &EntryPoint) -> Vec<String> {
    let EntryPoint { output_struct, output_variable, .. } = entry;
    let mut code = entry.spelled(input, |port| format!("{output_variable}.{}", port.name));
    let ty = |port: &Port| module.spelled(&port.ty).wgsl();
    let list = |ports: &[Port]| -> String {
        let line =
            |port| format!("{:INDENT$}{} {}: {},\n", "", attributes(port), port.name, ty(port));
        ports.iter().map(line).collect()
    };
    let (mut blocks, mut opening, mut closing) = (Vec::new(), String::new(), String::new());
    let result = match (&entry.outputs[..], code.body.last_mut()) {
        ([], _) => String::new(),
        ([only], Some(last @ Stmt::Assign(Expr::Local(_), ..))) => {
            let value = last.expressions().nth(1).cloned();
            *last = Stmt::Return(value);
            format!(" -> {} {}", attributes(only), ty(only))
        }
        (outputs, _) => {
            blocks.push(format!("struct {output_struct} {{\n{}}}\n", list(outputs)));
            opening = format!("{:INDENT$}var {output_variable}: {output_struct};\n", "");
            closing = format!("{:INDENT$}return {output_variable};\n", "");
            format!(" -> {output_struct}")
        }
    };
    let parameters = match &entry.inputs[..] {
        [] => String::new(),
        [only] => format!("{} {}: {}", attributes(only), only.name, ty(only)),
        inputs => format!("\n{}", list(inputs)),
    };
    let stage = match entry.stage {
        Stage::Vertex => "@vertex",
        Stage::Pixel => "@fragment",
    };
    let body = super::body(module, &code);
    blocks.push(format!(
        "{stage}\nfn {}({parameters}){result} {{\n{opening}{body}{closing}}}\n",
        code.name
    ));
    blocks
}

fn input(Port { role, name, .. }: &Port) -> String {
    match role {
        // Direct3D gives w itself, and WebGPU its reciprocal.
        PortRole::Position => format!("vec4f({name}.xyz, 1.0 / {name}.w)"),
        _ => name.clone(),
    }
}

fn attributes(port: &Port) -> String {
    let builtin = match port.role {
        PortRole::Attribute(location) | PortRole::Target(location) => {
            return format!("@location({location})");
        }
        PortRole::Varying(location, how) => {
            let kind = if how.noperspective { "linear" } else { "perspective" };
            let interpolation = match how {
                _ if how.nointerpolation => " @interpolate(flat)".to_owned(),
                _ if how.sample => format!(" @interpolate({kind}, sample)"),
                _ if how.centroid => format!(" @interpolate({kind}, centroid)"),
                _ if how.noperspective => " @interpolate(linear)".to_owned(),
                _ => String::new(),
            };
            return format!("@location({location}){interpolation}");
        }
        PortRole::Position => "position",
        PortRole::VertexId => "vertex_index",
        PortRole::InstanceId => "instance_index",
        PortRole::IsFrontFace => "front_facing",
        PortRole::Depth => "frag_depth",
        PortRole::SampleIndex => "sample_index",
        PortRole::Coverage => "sample_mask",
        PortRole::PointSize => unreachable!("the target says that it lacks a point size"),
    };
    format!("@builtin({builtin})")
}
