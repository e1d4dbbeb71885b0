//! A `@vertex` or `@fragment` function, which takes its inputs as parameters and returns its outputs.

use ir::text::INDENT;
use ir::{EntryPoint, Expr, Module, Port, Role, Stmt};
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
        Role::Position => format!("vec4f({name}.xyz, 1.0 / {name}.w)"),
        _ => name.clone(),
    }
}

fn attributes(port: &Port) -> String {
    let builtin = match port.role {
        Role::Attribute(location) | Role::Target(location) => {
            return format!("@location({location})");
        }
        Role::Varying(location, how) => {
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
        Role::Position => "position",
        Role::VertexId => "vertex_index",
        Role::InstanceId => "instance_index",
        Role::IsFrontFace => "front_facing",
        Role::Depth => "frag_depth",
        Role::SampleIndex => "sample_index",
        Role::Coverage => "sample_mask",
        Role::PointSize => unreachable!("the target says that it lacks a point size"),
    };
    format!("@builtin({builtin})")
}
