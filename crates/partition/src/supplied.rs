//! What the consumer supplies: uniforms, textures, and the bodies of extern functions.

use ir::{Function, GlobalId, Id, Module, Obstacle, Program, Storage, Type, evaluate};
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
    source.files[item.at.file].origin == source::Origin::Library
        && !matches!(&item.kind, Kind::Global(global) if matches!(global.storage, source::Storage::Uniform | source::Storage::GroupShared))
}

fn uniforms(module: &Module) -> Vec<GlobalId> {
    let uniforms = module.globals.iter().filter(|(_, global)| global.storage == Storage::Uniform);
    uniforms.map(|(id, _)| id).collect()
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
    for id in program.module.ids() {
        let Id::Global(global) = id else { continue };
        if matches!(program.module[global].storage, Storage::Resource(_))
            && is_extern(program.item_of(id))
        {
            let message =
                "the consumer cannot declare it, since its layout and its atomics are decided here";
            program.refuse_for(id, Obstacle::new(message).with_help("take it out of `--extern`"));
        }
    }
    for id in uniforms(&program.module) {
        let (module, ty) = (&program.module, &program.module[id].ty);
        if !is_extern(program.item_of(id)) || emptied.contains(&id.into()) {
            continue;
        }
        if matches!(ty.innermost(), Type::Struct(_))
            || ty.lengths().len() > 1
            || module.has_capacity(ty)
        {
            let message = "the consumer cannot declare it first, since its type is declared here";
            program.refuse_for(id, Obstacle::new(message).with_help("take it out of `--extern`"));
        }
    }
    let mut externs: Vec<Id> = uniforms(&program.module).into_iter().map(Id::from).collect();
    externs.retain(|&id| is_extern(program.item_of(id)));
    for (id, _) in program.module.functions.iter() {
        externs.extend(
            program.declared(id).filter(|declared| declared.is_extern).map(|_| Id::from(id)),
        );
    }
    program.host.externs.extend(externs);
    passes::computed::run(program);
    emptied
}

/// Shards hold uniforms as variables, so dxc has let this through.
pub fn refuse_writes(program: &Program, code: &Function) -> Result<(), Obstacle> {
    let mut outcome = Ok(());
    program.module.each_written(&code.body, &mut |path| {
        if let ir::Expr::Global(id) = *path.root()
            && program.module[id].storage == Storage::Uniform
        {
            let message = format!("it writes to the uniform `{}`", program.describe(id));
            outcome =
                Err(Obstacle::new(message).with_help("make that a `static`, or change a copy"));
        }
    });
    outcome
}

/// Direct3D ignores a uniform's initialiser, so one that has no constant value is no fault.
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
    for id in uniforms(&program.module) {
        let global = &mut program.module[id];
        if options.uniforms == Uniforms::Variables && !matches!(global.ty, Type::Opaque(_)) {
            global.storage = Storage::Static;
            global.value = program.host.defaults.get(&id).cloned();
        }
    }
}
