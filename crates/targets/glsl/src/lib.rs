//! The GLSL ES 3.00 target, as WebGL 2 has it.

mod builtins;
mod dialect;
mod guards;
mod limits;
mod lower;
mod outline;
mod print;
mod sizes;
mod stages;
mod words;

use ir::{
    Expr, Forms, Function, FunctionId, GlobalId, Id, Module, NameKind, Obstacle, Offers, Program,
    StructId, Target, TextGuard, Typing,
};

pub use dialect::DIALECT;
pub use outline::Outline;
pub use print::dump;

pub const OFFERS: Offers = Offers {
    overloads: true,
    prototypes: true,
    kernels: false,
    unequal_nan: true,
    reversed_integer_clamp: false,
    level_count: false,
};

#[derive(Default)]
pub struct Glsl {
    samplers: lower::samplers::Pairings,
    depths: limits::CallDepths,
}

impl Target for Glsl {
    fn dialect(&self) -> &'static dyn registry::Dialect {
        DIALECT
    }

    fn forms(&self) -> Forms {
        Forms::ALL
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
        lower::levels::run(&program.module, code)?;
        self.samplers.join(program, owner, code)
    }

    fn lower(&mut self, program: &mut Program, _: Id, code: &mut Function) -> Result<(), Obstacle> {
        lower::steps::run(&program.module, code);
        lower::endless::run(&program.module, code);
        lower::builtins::run(program, code)
    }

    fn check(&mut self, program: &Program, id: FunctionId) -> Result<(), Obstacle> {
        limits::check_function(program, id)?;
        sizes::check_function(program, &program.module[id])?;
        self.depths.add(&program.module, id)
    }

    fn finish(&mut self, program: &mut Program) {
        self.samplers.uniforms.finish(program);
        lower::rows::run(program);
        program.refuse_failing(limits::check_struct);
        program.refuse_failing(sizes::check_global);
    }

    fn folds(&self, typing: Typing, node: &Expr) -> bool {
        match node {
            Expr::Builtin(builtin, _) => builtin.is_folded_everywhere(),
            other => builtins::name(typing, other).is_none(),
        }
    }

    fn legal(&self, name: &str, kind: NameKind) -> String {
        words::legal(name, kind)
    }

    fn builtin_name(&self, typing: Typing, node: &Expr) -> Option<&'static str> {
        builtins::name(typing, node)
    }

    fn signature(&self, module: &Module, function: &Function) -> String {
        print::signature(module, function)
    }

    fn prototype(&self, module: &Module, function: &Function) -> String {
        print::prototype(module, function)
    }

    fn function(&self, module: &Module, function: &Function) -> String {
        print::function(module, function)
    }

    fn structure(&self, module: &Module, id: StructId) -> String {
        print::structure(module, id)
    }

    fn global(&self, program: &Program, id: GlobalId) -> String {
        print::global(program, id)
    }

    fn lacks(&self, role: ir::PortRole) -> Option<&'static str> {
        stages::lacks(role)
    }

    fn entry_point(&self, module: &Module, entry: &ir::EntryPoint) -> Vec<String> {
        stages::entry_point(module, entry)
    }

    fn stage_files(&self) -> Option<&'static dyn ir::StageFiles> {
        Some(&stages::Files)
    }

    fn shared_guard(&self, identity: &str) -> TextGuard {
        guards::shared(identity)
    }

    fn fragment_guard(&self) -> TextGuard {
        guards::fragment()
    }

    fn part_guard(&self, identities: &[String]) -> TextGuard {
        guards::part(identities)
    }
}

#[cfg(test)]
mod tests;
