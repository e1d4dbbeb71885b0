//! Tree to text, laid out as a person would.

mod expressions;
mod statements;

use ir::text::{INDENT, comment, commented, wrapped_list};
use ir::{Function, GlobalId, Local, Module, Origin, Parameter, Program, Storage, StructId, Type};
use model::source::Capacity;

use expressions::phrase;

pub fn signature(module: &Module, function: &Function) -> String {
    let (start, parameters) = head(module, function);
    format!("{start}{})", parameters.join(", "))
}

pub fn prototype(module: &Module, function: &Function) -> String {
    let (start, parameters) = head(module, function);
    wrapped_list(&start, &parameters) + ");"
}

pub fn function(module: &Module, function: &Function) -> String {
    let (start, parameters) = head(module, function);
    let body = statements::body(module, function);
    format!("{})\n{}", wrapped_list(&start, &parameters), body.trim_end())
}

/// A function at any stage, for people to read. Its temporaries are `_1`, `_2` and so on.
pub fn dump(module: &Module, code: &Function) -> String {
    let (mut named, mut temporaries) = (code.clone(), code.declared_locals());
    temporaries.retain(|&local| code.locals[local].is_temporary());
    for (number, local) in (1..).zip(temporaries) {
        named.locals[local].name = format!("_{number}");
    }
    function(module, &named)
}

/// The text up to the parameters, and each of those.
fn head(module: &Module, function: &Function) -> (String, Vec<String>) {
    let parameter = |parameter: &Parameter| {
        let Local { name, ty, .. } = &function.locals[parameter.local];
        // A sampler has a low precision by default, or none at all, and passes that on to what is read from it.
        let precision = if matches!(ty, Type::Opaque(_)) { "highp " } else { "" };
        format!("{}{precision}{}", parameter.direction.prefix(), module.spelled(ty).declare(name))
    };
    let start = format!("{} {}(", module.spelled(&function.result), function.name);
    (start, function.parameters.iter().map(parameter).collect())
}

pub fn structure(module: &Module, id: StructId) -> String {
    let mut text = format!("struct {}\n{{\n", module[id].name);
    for member in &module[id].members {
        let declaration = module.spelled(&member.ty).declare(&member.name) + ";";
        text += &commented(&declaration, Some(&member.comments), INDENT);
    }
    if module[id].members.is_empty() {
        text += "    int unused; // GLSL has no empty structs.\n";
    }
    text + "};"
}

pub fn global(program: &Program, id: GlobalId) -> String {
    let (module, global) = (&program.module, &program.module[id]);
    let qualifier = match global.storage {
        Storage::Constant => "const ",
        Storage::Static => "",
        Storage::Uniform if matches!(global.ty, Type::Opaque(_)) => "uniform highp ",
        Storage::Uniform => "uniform ",
        Storage::Workgroup | Storage::Resource(_) => unreachable!("GLSL ES 3.00 has no kernels"),
    };
    let start = format!("{qualifier}{}", module.spelled(&global.ty).declare(&global.name));
    if let Origin::Capacity(index) = *program.origin(id) {
        let Capacity { name, default, comment: own, .. } = &program.source.capacities[index];
        let usual = "An array length that you may define before including this file.";
        let above = comment(if own.is_empty() { usual } else { own }, 0);
        let define = guarded_define(name, &default.to_string());
        return format!("{above}{define}\n{start} = int({name});");
    }
    if let Some(default) = program.open_macros.get(&id) {
        let value = phrase(module.typing(&[]), default).as_operand();
        return guarded_define(&global.name, &value);
    }
    let Some(value) = &global.value else { return start + ";" };
    phrase(module.typing(&[]), value).between(&(start + " = "), ";", 0)
}

fn guarded_define(name: &str, value: &str) -> String {
    format!("#ifndef {name}\n#define {name} {value}\n#endif")
}
