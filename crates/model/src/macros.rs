//! What becomes of the macros that stand for values.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{ItemId, Position};

#[derive(Clone, Debug, Default)]
pub struct Fates {
    /// The items that are macros in the source, and constants from there on.
    pub kept: BTreeSet<ItemId>,
    /// The kept macros that the consumer may define first. Nothing may rely on their values.
    pub open: BTreeSet<ItemId>,
    /// The guarded macros whose value is built in, by name.
    pub frozen: BTreeMap<String, Frozen>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frozen {
    /// The place in the source that keeps the macro from being open.
    pub at: Position,
    pub cause: Cause,
}

/// Why a guarded macro cannot stay the consumer's to define.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("`--macros keep` is not given")]
    Folded,
    #[error("this condition tests it; `--switch` keeps such a choice")]
    Tested,
    #[error("it is undefined or defined again")]
    Redefined,
    #[error("its guard also holds other definitions")]
    SharedGuard,
    #[error("`#` or `##` is applied to it, or to a macro beside it")]
    Pasted,
    #[error("its name is also a word of the code, or is too plain for a macro")]
    Name,
    #[error("it is used where only a constant will do; `--capacity` keeps an array's length open")]
    NeedsConstant,
    #[error("it is not one operand here; put brackets around its value")]
    NotWhole,
    #[error("this needs more range or precision than 32 bits have, as HLSL's literals do")]
    Wide,
    #[error("its type would choose between this function's overloads")]
    Overloads,
    #[error("this is worked out from it at build time")]
    Evaluated,
    #[error("it is computed from a uniform, so it becomes a function")]
    Computed,
    #[error("dxc's preprocessor cannot show where the library's macros are used")]
    Unmarked,
}
