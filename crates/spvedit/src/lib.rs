//! SPIR-V to SPIR-V, one pass a file.
//!
//! [`prepare`] takes dxc's module for a shard and yields one in which every function stands alone
//! and has its source's signature. [`finish`] readies spirv-opt's output for SPIRV-Cross.

mod ir;
mod passes;
mod roles;

use model::Type;
use model::shard::{Plan, Role, Slot, Symbols};

use ir::Ir;
pub use passes::support::Unsupported;
use roles::Roles;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the SPIR-V is malformed: {0}")]
    Malformed(String),
    /// Declarations that cannot be translated, each with the first cause.
    #[error("the code of {} declarations cannot be translated", .0.len())]
    Unsupported(Vec<(Slot, Unsupported)>),
    #[error("dxc emitted no code for it")]
    Missing(Role),
    #[error(
        "the sentinel {sentinel} of the capacity `{capacity}` is also used by opcode {opcode} ({opname})"
    )]
    SentinelUsed { capacity: String, sentinel: u32, opcode: u32, opname: String },
    #[error("an array of `{}` has the length {sentinel}, the sentinel of `{capacity}`, without being declared with that macro: it is not a capacity parameter type", .element.hlsl())]
    ForeignArray { capacity: String, sentinel: u32, element: Type },
}

pub struct Prepared {
    pub spirv: Vec<u8>,
    pub symbols: Symbols,
}

pub fn prepare(spirv: &[u8], plan: &Plan) -> Result<Prepared, Error> {
    let ir = &mut Ir::load(spirv)?;
    // The markers say what each function is for; everything below works from that.
    let roles = &mut Roles::read(ir, plan)?;
    // A buffer becomes an empty struct, so that the check below finds only those that are still used.
    passes::memory::run(ir, roles);
    // The check runs while the entry still has its calls, by which a template is traced to its user.
    passes::support::check(ir, roles)?;
    // An initialiser becomes a function that returns the value, so that it is translated like any other.
    passes::initialisers::run(ir, roles);
    // Operations that SPIRV-Cross would spell badly or not at all become calls.
    passes::operations::run(ir, roles);
    // Reads of textures become calls too, so that SPIRV-Cross need not know the textures' types.
    passes::textures::run(ir, roles);
    // `in` parameters become values, so that nothing is left to guess their direction.
    passes::by_value::run(ir, roles, plan);
    // Calls go to stubs, so that a function's text is the same whatever shares its shard.
    passes::isolate::run(ir, roles);
    // The wrappers have done their job; a new entry keeps just what is wanted.
    passes::entry::run(ir, roles);
    // Unused types must go before capabilities and sentinels are judged by what is left.
    passes::sweep::run(ir);
    passes::capabilities::run(ir);
    passes::capacity::run(ir, plan)?;
    // spirv-opt must not erase the locals that the author named.
    passes::pin::pin(ir);
    // Last, since the passes above read dxc's names.
    let symbols = passes::names::run(ir, roles, plan);
    Ok(Prepared { spirv: ir.assemble(), symbols })
}

/// Readies spirv-opt's output for SPIRV-Cross.
pub fn finish(spirv: &[u8]) -> Result<Vec<u8>, Error> {
    let ir = &mut Ir::load(spirv)?;
    passes::pin::unpin(ir);
    // After spirv-opt, which forwards constants into stores.
    passes::constant_outputs::run(ir);
    passes::sweep::run(ir);
    Ok(ir.assemble())
}

/// Drops unused capabilities and no more. SPIRV-Cross cannot read any module of dxc's without this edit.
pub fn drop_unused_capabilities(spirv: &[u8]) -> Result<Vec<u8>, Error> {
    let ir = &mut Ir::load(spirv)?;
    passes::capabilities::run(ir);
    Ok(ir.assemble())
}

/// Checks `control`, the shard as compiled with *other* sentinels. An array there that still has the
/// length of one of the plan's sentinels did not get it from the macro, and is an error.
pub fn check_control(control: &[u8], plan: &Plan) -> Result<(), Error> {
    passes::capacity::check_control(&Ir::load(control)?, plan)
}

#[cfg(test)]
mod testing;
