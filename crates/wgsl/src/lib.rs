//! The WGSL target, in the part of the language that both Tint and naga run.

mod check;
mod constants;
mod limits;
mod lower;
mod print;
mod words;

use ir::{
    Expr, Forms, Function, FunctionId, GlobalId, Id, Module, NameKind, Obstacle, Offers, Program,
    StructId, Target, Typing,
};
use model::options::Language;

pub use check::{Rejection, check};

pub struct Wgsl {
    /// Keep HLSL's rules for a NaN in `min`, `max` and `clamp`.
    exact_nan: bool,
}

impl Wgsl {
    pub fn new(exact_nan: bool) -> Wgsl {
        Wgsl { exact_nan }
    }
}

impl Target for Wgsl {
    fn language(&self) -> Language {
        Language::Wgsl
    }

    /// WGSL has none of them, but these three are lowered to better code than dxc's.
    fn forms(&self) -> Forms {
        Forms {
            assigned_parameters: true,
            swizzle_stores: true,
            partial_outputs: true,
            ..Forms::default()
        }
    }

    fn offers(&self) -> Offers {
        Offers { overloads: false, prototypes: false, guards: false }
    }

    fn prepare(&mut self, _: &mut Program, _: Id, _: &mut Function) -> Result<(), Obstacle> {
        Ok(())
    }

    fn lower(&mut self, program: &mut Program, _: Id, code: &mut Function) -> Result<(), Obstacle> {
        lower::run(program, code, self.exact_nan)
    }

    fn check(&mut self, program: &Program, id: FunctionId) -> Result<(), Obstacle> {
        limits::check(&program.module[id])
    }

    fn finish(&mut self, program: &mut Program) {
        lower::textures::refuse_mixed_uses(program);
        lower::finish(program);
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
        print::structure(module, id)
    }

    fn global(&self, program: &Program, id: GlobalId) -> String {
        print::global(program, id)
    }
}
