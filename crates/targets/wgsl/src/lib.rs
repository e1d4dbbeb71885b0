//! The WGSL target, in the part of the language that both Tint and naga run.

mod bindings;
mod check;
mod constants;
mod dialect;
mod kernels;
mod limits;
mod lower;
mod memory;
mod print;
mod sizes;
mod words;

use ir::{
    Expr, Forms, Function, FunctionId, GlobalId, Id, Module, NameKind, Obstacle, Offers, Program,
    StructId, Target, Typing,
};
use model::options::NamePattern;
use registry::Binding;

use bindings::Bindings;
pub use check::{Rejection, check};
pub use dialect::{DIALECT, stand_ins};
pub use memory::Format;

/// What the user has chosen for one build.
#[derive(Default)]
pub struct Settings {
    pub group: u32,
    /// For each of the source's files, the name of the part that owns it. It is empty if there is one part.
    pub parts: Vec<String>,
    /// The formats of writable textures. Of two that match a name, the later counts.
    pub formats: Vec<(NamePattern, Format)>,
    pub keeps_going: bool,
}

pub const OFFERS: Offers = Offers {
    overloads: false,
    prototypes: false,
    kernels: true,
    unequal_nan: false,
    reversed_integer_clamp: true,
    level_count: true,
};

#[derive(Default)]
pub struct Wgsl {
    settings: Settings,
    bindings: Bindings,
    memories: memory::Memories,
}

impl Wgsl {
    pub fn new(settings: Settings) -> Wgsl {
        Wgsl { settings, ..Wgsl::default() }
    }
}

impl Target for Wgsl {
    fn dialect(&self) -> &'static dyn registry::Dialect {
        DIALECT
    }

    fn why_refused(&self, feature: model::Feature) -> String {
        use model::Feature::*;
        let clause = match feature {
            Types16
            | Lanes
            | Buffers
            | WritableResources
            | Atomics
            | Barriers
            | GroupShared
            | TextureKind
            | SpecializationConstants => "for which there is no translation into WGSL",
            _ => "which WGSL lacks",
        };
        clause.to_owned()
    }

    /// WGSL has none of the short forms, but those allowed here are lowered to better code than dxc's.
    fn forms(&self) -> Forms {
        Forms {
            assigned_parameters: true,
            swizzle_stores: true,
            partial_outputs: true,
            scalar_bit_operands: true,
            ..Forms::default()
        }
    }

    fn offers(&self) -> Offers {
        OFFERS
    }

    fn prepare(
        &mut self,
        program: &mut Program,
        owner: Id,
        code: &mut Function,
    ) -> Result<(), Obstacle> {
        kernels::waves::pass_lanes(program, owner, code);
        Ok(())
    }

    fn lower(
        &mut self,
        program: &mut Program,
        owner: Id,
        code: &mut Function,
    ) -> Result<(), Obstacle> {
        lower::run_for(program, Some(owner), code)
    }

    fn check(&mut self, program: &Program, id: FunctionId) -> Result<(), Obstacle> {
        kernels::check(program, id)?;
        limits::check(&program.module[id])
    }

    fn finish(&mut self, program: &mut Program) {
        if self.settings.keeps_going {
            kernels::waves::refuse_unless_dispatched(program);
        }
        lower::textures::retype_loads(program);
        program.refuse_failing(lower::textures::check_arguments);
        lower::finish(program);
        self.memories.declare(program, &self.settings.formats);
        kernels::barriers::run(program, self.memories.updates_textures());
        self.bindings.plan(program, &self.settings.parts);
    }

    fn warnings(&self, program: &Program) -> Vec<(Id, Obstacle)> {
        lower::tables::warnings(program)
    }

    fn bind(&mut self, program: &mut Program) {
        self.bindings.assign(program, &self.settings.parts)
    }

    fn binding(&self, program: &Program, id: GlobalId) -> Option<Binding> {
        self.bindings.of(program, id, self.settings.group)
    }

    fn memory(&self, program: &Program, id: GlobalId) -> Option<registry::Memory> {
        self.memories.describe(program, id)
    }

    fn needs(&self, program: &Program, id: FunctionId) -> Option<registry::Needs> {
        kernels::needs::of(program, &self.memories, id)
    }

    fn directives(&self, effects: registry::Effects) -> &'static str {
        if effects.waves { kernels::waves::DIRECTIVE } else { "" }
    }

    fn folds(&self, _: Typing, node: &Expr) -> bool {
        constants::folds(node)
    }

    fn legal(&self, name: &str, kind: NameKind) -> String {
        words::legal(name, kind)
    }

    fn builtin_name(&self, _: Typing, node: &Expr) -> Option<&'static str> {
        print::spelling(node)
    }

    fn signature(&self, module: &Module, function: &Function) -> String {
        print::signature(module, function)
    }

    fn prototype(&self, module: &Module, function: &Function) -> String {
        format!("// {}", print::signature(module, function))
    }

    fn function(&self, module: &Module, function: &Function) -> String {
        print::function(module, function)
    }

    fn structure(&self, module: &Module, id: StructId) -> String {
        print::structure(module, id, |member| self.memories.member_type(module, id, member))
    }

    fn lacks(&self, role: ir::PortRole) -> Option<&'static str> {
        (role == ir::PortRole::PointSize).then_some("a point size")
    }

    fn entry_point(&self, module: &Module, entry: &ir::EntryPoint) -> Vec<String> {
        print::entry_point(module, entry)
    }

    fn global(&self, program: &Program, id: GlobalId) -> String {
        print::global(program, id, self.binding(program, id), &self.memories)
    }
}
