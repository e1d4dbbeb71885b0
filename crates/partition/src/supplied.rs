//! What the consumer supplies: uniforms, textures, and the bodies of extern functions.

use ir::{Function, Global, GlobalId, Id, Module, Obstacle, Program, Storage, Type, evaluate};
use model::options::{NamePattern, Uniforms};
use model::source::{self, ItemId, Kind, Source};

#[derive(Clone, Debug, Default)]
pub struct HostOptions {
    pub uniforms: Uniforms,
    pub externs: Vec<NamePattern>,
}

/// Whether an item comes out even if nothing uses it.
pub fn is_root(source: &Source, item: ItemId) -> bool {
    let item = &source.items[item];
    source.files[item.at.file].origin == source::FileOrigin::Library
        && !matches!(item.storage(), Some(source::Storage::Uniform | source::Storage::GroupShared))
}

/// Whether the type can be spelled only after one of the library's declarations.
fn needs_declaration(module: &Module, ty: &Type) -> bool {
    matches!(ty.innermost(), Type::Struct(_)) || ty.lengths().len() > 1 || module.has_capacity(ty)
}

/// Runs before any function is finished. Returns the declarations that must leave the module once all are.
pub fn prepare(program: &mut Program, options: &HostOptions) -> Vec<Id> {
    let source = program.source;
    let is_extern = |item: Option<ItemId>| {
        let name = item.map(|item| source.items[item].qualified_name()).unwrap_or_default();
        options.externs.iter().any(|pattern| pattern.matches(&name))
    };
    passes::legacy::inline(program);
    let emptied = passes::resources::split(program);
    passes::memory::resolve(program);
    for id in program.module.globals.ids() {
        let Global { ty, storage, .. } = &program.module[id];
        let message = match storage {
            Storage::Constant | Storage::Static | Storage::Workgroup => continue,
            Storage::Uniform | Storage::Resource(_) if !is_extern(program.item_of(id)) => continue,
            Storage::Resource(_) => {
                "the consumer cannot declare it, since its layout and its atomics are decided here"
            }
            Storage::Uniform
                if !emptied.contains(&id.into()) && needs_declaration(&program.module, ty) =>
            {
                "the consumer cannot declare it first, since its type is declared here"
            }
            Storage::Uniform => {
                program.host.externs.insert(id.into());
                continue;
            }
        };
        program.refuse_for(id, Obstacle::new(message).with_help("take it out of `--extern`"));
    }
    for id in program.module.functions.ids() {
        if program.declared(id).is_some_and(|declared| declared.is_extern) {
            program.host.externs.insert(id.into());
        }
    }
    passes::computed::run(program);
    emptied
}

/// Refuses a write to a uniform. Shards hold uniforms as variables, so dxc has let it through.
pub fn refuse_writes(program: &Program, code: &Function) -> Result<(), Obstacle> {
    let is_uniform = |&id: &GlobalId| program.module[id].storage == Storage::Uniform;
    let written = program.module.written_globals(&code.body);
    let Some(id) = written.into_iter().rfind(is_uniform) else { return Ok(()) };
    let message = format!("it writes to the uniform `{}`", program.describe(id));
    Err(Obstacle::new(message).with_help("make that a `static`, or change a copy"))
}

/// Records a uniform's default. Direct3D ignores the initialiser, so one that is not constant is no fault.
pub fn note_default(program: &mut Program, id: GlobalId, initialiser: &Function) {
    let kind = program.item_of(id).map(|item| &program.item(item).kind);
    if matches!(kind, Some(Kind::Global(declared)) if declared.has_initialiser)
        && let Ok(value) = evaluate::result_of(&program.module, initialiser)
    {
        program.host.defaults.insert(id, value);
    }
}

/// Runs once all functions are finished, so that none has relied on a uniform's default. The target
/// may still change types afterwards.
pub fn finish(program: &mut Program, options: &HostOptions, emptied: Vec<Id>) {
    for id in emptied {
        program.module.remove(id);
        program.item_of(id).into_iter().for_each(|item| program.excuse(item));
    }
    for id in program.module.globals.ids() {
        let global = &mut program.module[id];
        let is_value = global.storage == Storage::Uniform && !matches!(global.ty, Type::Opaque(_));
        if options.uniforms == Uniforms::Variables && is_value {
            global.storage = Storage::Static;
            global.value = program.host.defaults.get(&id).cloned();
        }
    }
}
