//! The builtins that have to do with memory or other threads, and what stands before a kernel.

use ir::text::Phrase;
use ir::{Builtin, Expr, Function, LocalId, Stmt, Storage};
use model::Memory;

use super::expression::{Expressions, call, prefix};
use crate::kernels::builtin_name;

/// The local and the name in `@builtin`, if the statement declares an input of a kernel.
pub fn input(statement: &Stmt) -> Option<(LocalId, &'static str)> {
    let Stmt::Declare(local, Some(Expr::Builtin(builtin, _))) = statement else { return None };
    builtin_name(*builtin).filter(|_| builtin.is_input()).map(|name| (*local, name))
}

/// Whether the statement is printed before the function's body.
pub fn is_in_head(statement: &Stmt) -> bool {
    input(statement).is_some() || statement.is_workgroup_size()
}

impl<'e> Expressions<'e> {
    /// The line of attributes that makes a kernel an entry point.
    pub fn stage(&self, function: &'e Function) -> Option<String> {
        let sizes = function.workgroup_size()?.iter().map(|size| self.phrase(size).flat());
        Some(format!("@compute @workgroup_size({})", Vec::from_iter(sizes).join(", ")))
    }

    pub fn collective(&self, builtin: Builtin, operands: &'e [Expr]) -> Phrase<'e> {
        let name = builtin_name(builtin).unwrap_or(builtin.name());
        let mut phrases = Vec::from_iter(operands.iter().map(|operand| self.phrase(operand)));
        let module = self.typing.module;
        let suffixed = |phrase, suffix: &str| Phrase::Suffix(Box::new(phrase), suffix.to_owned());
        match operands.first().and_then(|first| module.memory(first)).map(|id| module[id].storage) {
            _ if builtin.is_wave() => phrases = operands.iter().map(|it| self.typed(it)).collect(),
            // An array's layer is an operand of its own.
            Some(Storage::Resource(Memory::Texture(shape))) if shape.has_layers() => {
                let Some(at) = operands.get(1) else {
                    let layers = call("textureNumLayers", vec![self.phrase(&operands[0])]);
                    return call("vec3u", vec![call(name, phrases), layers]);
                };
                phrases.splice(1..2, [".xy", ".z"].map(|part| suffixed(self.phrase(at), part)));
            }
            Some(Storage::Resource(Memory::Texture(_))) | None => {}
            Some(_) => phrases[0] = prefix("&", self.phrase(&operands[0])),
        }
        match builtin {
            Builtin::AtomicTryExchange => suffixed(call(name, phrases), ".exchanged"),
            _ => call(name, phrases),
        }
    }
}
