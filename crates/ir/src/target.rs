//! What a target language must supply.

use model::{Feature, RefusalKind};
use registry::{Binding, Dialect};

use crate::{
    EntryPoint, Expr, Function, FunctionId, GlobalId, Id, Module, PortRole, Program, StageFiles,
    Storage, StructId, Typing,
};

/// A target language. One value serves one build, so it may remember what it learnt about a callee.
///
/// Each function's code goes through [`prepare`](Target::prepare), `tidy` and [`lower`](Target::lower),
/// after all that it uses. So does the code of a global's initialiser and of a default argument.
pub trait Target: Sync {
    fn dialect(&self) -> &'static dyn Dialect;

    fn forms(&self) -> Forms;

    fn offers(&self) -> Offers;

    /// Why code that needs the feature is refused, as a clause. A language that has the feature overrides it.
    fn why_refused(&self, _: Feature) -> String {
        format!("which {} lacks", self.dialect().title())
    }

    /// Changes what `tidy` must see changed, such as signatures. `owner` is the declaration of which
    /// `code` is the body, the initialiser or a default argument.
    fn prepare(
        &mut self,
        program: &mut Program,
        owner: Id,
        code: &mut Function,
    ) -> Result<(), Obstacle>;

    /// Expresses what the language lacks or means otherwise, adding helpers as needed. The result is
    /// still a valid tree, and initialisers are evaluated on it.
    fn lower(
        &mut self,
        program: &mut Program,
        owner: Id,
        code: &mut Function,
    ) -> Result<(), Obstacle>;

    /// Accepts or refuses a function that is finished, and in the module.
    fn check(&mut self, program: &Program, id: FunctionId) -> Result<(), Obstacle>;

    /// Makes the last changes and refusals, on the whole program. Users of what is refused are refused too.
    fn finish(&mut self, program: &mut Program);

    /// Warnings about what is valid in the finished program, but may still fail on some devices.
    fn warnings(&self, _program: &Program) -> Vec<(Id, Obstacle)> {
        Vec::new()
    }

    /// Gives the uniforms their bindings, once it is known which of them are used.
    fn bind(&mut self, _program: &mut Program) {}

    /// Where [`bind`](Target::bind) put a uniform, with final names.
    fn binding(&self, _program: &Program, _id: GlobalId) -> Option<Binding> {
        None
    }

    /// What a buffer or a writable texture holds. None for any other global.
    fn memory(&self, _program: &Program, _id: GlobalId) -> Option<registry::Memory> {
        None
    }

    /// What a kernel asks of the device. None for any other function.
    fn needs(&self, _program: &Program, _id: FunctionId) -> Option<registry::Needs> {
        None
    }

    /// The whole lines that must come before all declarations, where some function has these effects.
    fn directives(&self, _effects: registry::Effects) -> &'static str {
        ""
    }

    /// Whether a constant expression may hold this builtin, operator or constructor.
    fn folds(&self, typing: Typing, node: &Expr) -> bool;

    /// The nearest name that the language allows.
    fn legal(&self, name: &str, kind: NameKind) -> String;

    /// The built-in function as which this node is printed, whose name no local may hide.
    fn builtin_name(&self, typing: Typing, node: &Expr) -> Option<&'static str>;

    /// A function's first line, unbroken and without its body. This method and all below see final names.
    fn signature(&self, module: &Module, function: &Function) -> String;

    /// A function's prototype. Like the text of each declaration below, it has no line end after it.
    fn prototype(&self, module: &Module, function: &Function) -> String;

    fn function(&self, module: &Module, function: &Function) -> String;

    fn structure(&self, module: &Module, id: StructId) -> String;

    fn global(&self, program: &Program, id: GlobalId) -> String;

    /// Names the feature that a port in this role needs, if the language lacks that feature.
    fn lacks(&self, role: PortRole) -> Option<&'static str>;

    /// An entry point's own declarations and its function, each in whole lines.
    fn entry_point(&self, module: &Module, entry: &EntryPoint) -> Vec<String>;

    /// The layout of a stage's own file, if the language has such files. Otherwise entry points
    /// stand in the parts, each after the function that it calls.
    fn stage_files(&self) -> Option<&'static dyn StageFiles> {
        None
    }

    /// The guard around a declaration of which several parts have a copy. `identity` describes it.
    fn shared_guard(&self, _identity: &str) -> TextGuard {
        TextGuard::default()
    }

    /// The guard around a function that only a fragment shader may hold.
    fn fragment_guard(&self) -> TextGuard {
        TextGuard::default()
    }

    /// The guard around a part. `identities` describes the earlier parts, and then this one.
    fn part_guard(&self, _identities: &[String]) -> TextGuard {
        TextGuard::default()
    }
}

impl dyn Target + '_ {
    /// Whether the language takes this as a constant expression.
    pub fn is_constant(&self, typing: Typing, expression: &Expr) -> bool {
        !expression.any(&|node| match node {
            Expr::Local(local) => !typing.locals[*local].is_const,
            Expr::Global(id) => typing.module[*id].storage != Storage::Constant,
            Expr::Call(..) | Expr::Texture(_) => true,
            _ => !self.folds(typing, node),
        })
    }
}

/// What a language has that others lack.
#[derive(Clone, Copy, Debug)]
pub struct Offers {
    /// Whether the language has overloads. Without them, a function's name spells its types.
    pub overloads: bool,
    /// Whether the language has prototypes. Without them, a function may be called before its definition.
    pub prototypes: bool,
    /// Whether the language has compute shaders, with buffers, writable textures, atomics, barriers and waves.
    pub kernels: bool,
    /// `a != b` holds when either is NaN.
    pub unequal_nan: bool,
    /// `clamp` of integers is defined where the lower bound is the greater.
    pub reversed_integer_clamp: bool,
    /// Whether the language can count a texture's levels: [`crate::TextureOp::Levels`].
    pub level_count: bool,
}

/// The short forms that `tidy` may make. `lift` yields none of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forms {
    /// A by-value parameter that the body assigns.
    pub assigned_parameters: bool,
    /// `v.zx = a` and `v.zx += a`.
    pub swizzle_stores: bool,
    /// `f(v.zx)`, `f(s.m)` or `f(a[i])` for an output.
    pub partial_outputs: bool,
    /// `clamp(vector, scalar, scalar)`: see [`crate::Builtin::scalar_operands`].
    pub scalar_arguments: bool,
    /// `vector >> scalar` and `vector & scalar`.
    pub scalar_bit_operands: bool,
    /// A vector's constructor or splat whose parts have another kind of component.
    pub converting_constructors: bool,
    /// Two matrices multiplied or divided element by element.
    pub elementwise_matrices: bool,
}

impl Forms {
    pub const ALL: Forms = Forms {
        assigned_parameters: true,
        swizzle_stores: true,
        partial_outputs: true,
        scalar_arguments: true,
        scalar_bit_operands: true,
        converting_constructors: true,
        elementwise_matrices: true,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A function, struct or global.
    Global,
    Local,
    Member,
}

/// Whole lines around a text, such as `#ifndef` and `#endif`, that keep it from being compiled wrongly.
#[derive(Clone, Debug, Default)]
pub struct TextGuard {
    pub open: String,
    pub close: String,
}

/// A refusal that has no position yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub kind: RefusalKind,
    pub message: String,
    pub help: Option<String>,
}

impl Obstacle {
    pub fn new(message: impl Into<String>) -> Obstacle {
        Obstacle { kind: RefusalKind::Unsupported, message: message.into(), help: None }
    }

    pub fn limit(message: impl Into<String>) -> Obstacle {
        Obstacle { kind: RefusalKind::Limit, ..Obstacle::new(message) }
    }

    pub fn with_help(self, help: impl Into<String>) -> Obstacle {
        Obstacle { help: Some(help.into()), ..self }
    }
}
