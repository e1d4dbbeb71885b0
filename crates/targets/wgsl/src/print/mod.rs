//! A lowered tree to text.

mod collective;
mod entry;
mod expression;
mod literal;
mod statement;
mod texture;

use ir::text::{INDENT, comment, commented, wrapped_list};
use ir::{
    Builtin, Function, GlobalId, LocalId, Module, Origin, Parameter, Program, Storage, StructId,
    Type,
};
use model::source::Capacity;
use registry::Binding;

use crate::memory::Memories;
use crate::{constants, kernels};
pub use entry::entry_point;
pub use expression::{Expressions, spelling};
use statement::Printer;

pub fn signature(module: &Module, function: &Function) -> String {
    let parameters = parameters(module, function).join(", ");
    format!("fn {}({parameters}){}", function.name, result(module, function))
}

fn parameters(module: &Module, function: &Function) -> Vec<String> {
    let declare = |parameter: &Parameter| {
        let local = &function.locals[parameter.local];
        let ty = module.spelled(&local.ty).wgsl();
        match parameter.direction.writes() {
            true => format!("{}: ptr<function, {ty}>", local.name),
            false => format!("{}: {ty}", local.name),
        }
    };
    let input = |(local, builtin): (LocalId, &str)| {
        let local = &function.locals[local];
        format!("@builtin({builtin}) {}: {}", local.name, module.spelled(&local.ty).wgsl())
    };
    let inputs = function.body.iter().filter_map(collective::input).map(input);
    function.parameters.iter().map(declare).chain(inputs).collect()
}

fn result(module: &Module, function: &Function) -> String {
    match &function.result {
        Type::Void => String::new(),
        ty => format!(" -> {}", module.spelled(ty).wgsl()),
    }
}

pub fn function(module: &Module, function: &Function) -> String {
    // HLSL allows derivatives and the operations of waves under any branch.
    let mut attributes = String::new();
    if kernels::needs_neighbours(function) {
        attributes += "@diagnostic(off, derivative_uniformity)\n";
    }
    if function.has_builtin(Builtin::is_wave) {
        attributes += "@diagnostic(off, subgroup_uniformity)\n";
    }
    let expressions = Expressions { typing: module.typing(&function.locals), pointers: &[] };
    attributes.extend(expressions.stage(function).map(|line| line + "\n"));
    let head = wrapped_list(&format!("fn {}(", function.name), &parameters(module, function));
    format!("{attributes}{head}){} {{\n{}}}", result(module, function), body(module, function))
}

/// The lines between a function's braces.
fn body(module: &Module, function: &Function) -> String {
    let outputs = function.parameters.iter().filter(|parameter| parameter.direction.writes());
    let pointers: Vec<LocalId> = outputs.map(|parameter| parameter.local).collect();
    let assigned = module.written_locals(&function.body);
    let expressions = Expressions { typing: module.typing(&function.locals), pointers: &pointers };
    let mut printer =
        Printer { text: String::new(), indent: INDENT, expressions, assigned: &assigned };
    printer.statements(&function.body);
    if function.result != Type::Void && !ir::ends_in_jump(&function.body) {
        let ty = expressions.type_name(&function.result);
        printer.line(&format!("return {ty}(); // Never reached."));
    }
    printer.text
}

pub fn structure(module: &Module, id: StructId, type_of: impl Fn(usize) -> String) -> String {
    let mut text = format!("struct {} {{\n", module.name(id));
    for (index, member) in module[id].members.iter().enumerate() {
        let attribute = member.size.map(|size| format!("@size({size}) ")).unwrap_or_default();
        let code = format!("{attribute}{}: {},", member.name, type_of(index));
        text += &commented(&code, Some(&member.comments), INDENT);
    }
    if module[id].members.is_empty() {
        text += "    unused: i32, // WGSL has no empty structs.\n";
    }
    text + "}"
}

pub fn global(
    program: &Program,
    id: GlobalId,
    binding: Option<Binding>,
    memories: &Memories,
) -> String {
    let (module, global) = (&program.module, &program.module[id]);
    let (name, ty) = (&global.name, module.spelled(&global.ty).wgsl());
    let memory = memories.variable(module, id);
    if let Some(Binding { group, binding, placement }) = binding {
        let space = if placement.is_some() { "<uniform>" } else { "" };
        let variable = memory.unwrap_or_else(|| format!("var{space} {name}: {ty};"));
        return format!("@group({group}) @binding({binding}) {variable}");
    }
    if let Origin::Capacity(index) = program.origin(id) {
        let Capacity { name: own, default, comment: above, .. } =
            &program.source.capacities[*index];
        let usual = format!("// An array length. To change it, build with -D {own}=N.");
        return format!("{}{usual}\nconst {name} = {default};", comment(above, 0));
    }
    let expressions = Expressions::outside_functions(module);
    match (global.storage, &global.value) {
        (Storage::Constant, Some(value)) if constants::is_function(module, id) => {
            let body = expressions.phrase(value).between("return ", ";", INDENT);
            format!(
                "// A function, since no constant can be infinite or NaN.\nfn {name}() -> {ty} {{\n{body}\n}}"
            )
        }
        // The constant states its type, or else whatever is computed from it would be computed in 64 bits.
        (Storage::Constant, Some(value)) if literal::is_abstract(value) => {
            expressions.phrase(value).between(&format!("const {name}: {ty} = "), ";", 0)
        }
        (Storage::Constant, Some(value)) => {
            expressions.phrase(value).between(&format!("const {name} = "), ";", 0)
        }
        (Storage::Workgroup | Storage::Resource(_), _) => memory.unwrap_or_default(),
        (Storage::Static | Storage::Uniform, Some(value)) if !value.is_plain_zero() => {
            expressions.inferred(value).between(&format!("var<private> {name} = "), ";", 0)
        }
        (Storage::Constant | Storage::Static | Storage::Uniform, _) => {
            format!("var<private> {name}: {ty};")
        }
    }
}
