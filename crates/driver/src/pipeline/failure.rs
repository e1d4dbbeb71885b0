//! Why a shard did not compile, and what to tell the author once one unit is left.

use model::shard::Slot;
use model::source::{ItemId, Position};
use model::{Refusal, RefusalKind};
use serde::{Deserialize, Serialize};
use spvedit::Unsupported;
use wrappers::{Remark, Scan, Shard};

use super::dxc::{DxcError, DxcErrorKind};

pub const REWRITE_HELP: &str = "write it another way, or leave it out with a macro";

#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    /// dxc reported these errors, at lines of the shard's text.
    Hlsl(Vec<DxcError>),
    /// dxc would compile the shard wrongly, and no rewrite can help.
    Doubtful(Vec<Remark>),
    Unsupported(Vec<(Slot, Unsupported)>),
    /// A capacity's sentinel turned up where the macro is not.
    Sentinel(String),
    /// A tool crashed, ran out of time, or gave an error with no position.
    Tool(String),
}

impl From<spvedit::Error> for Failure {
    fn from(error: spvedit::Error) -> Failure {
        match error {
            spvedit::Error::Unsupported(slots) => Failure::Unsupported(slots),
            spvedit::Error::SentinelUsed { .. } | spvedit::Error::ForeignArray { .. } => {
                Failure::Sentinel(error.to_string())
            }
            spvedit::Error::Malformed(_) | spvedit::Error::Missing(_) => {
                Failure::Tool(error.to_string())
            }
        }
    }
}

impl Failure {
    /// The units that the failure points at.
    pub fn suspects(&self, shard: &Shard) -> Vec<ItemId> {
        match self {
            Failure::Hlsl(errors) => {
                errors.iter().filter_map(|error| shard.unit_at(error.line)).collect()
            }
            Failure::Doubtful(remarks) => {
                remarks.iter().filter_map(|remark| shard.unit_at(remark.line)).collect()
            }
            Failure::Unsupported(slots) => {
                slots.iter().map(|(slot, _)| shard.slots[*slot]).collect()
            }
            Failure::Sentinel(_) => shard.spells_sentinel.clone(),
            Failure::Tool(_) => Vec::new(),
        }
    }

    /// The refusal of `unit`, which is the only unit in the shard that failed.
    pub fn refusal(&self, scan: &Scan, shard: &Shard, unit: ItemId) -> Refusal {
        let item = &scan.source.items[unit];
        let refusal = match self {
            Failure::Sentinel(message) => return item.refusal(message),
            Failure::Doubtful(remarks) => remarked(&remarks[0], shard, item.at),
            Failure::Hlsl(errors) if errors[0].kind == DxcErrorKind::Recursion => {
                item.refusal("recursion: it calls itself").with_recursion_help()
            }
            Failure::Hlsl(errors) => uncompiled(&errors[0], shard, item.at),
            Failure::Unsupported(slots) => match &slots[0] {
                (_, Unsupported::Needs(feature)) => {
                    item.refusal(format!("it needs {feature}")).with_feature(*feature)
                }
                (_, Unsupported::Operation(name)) => item.refusal(format!(
                    "it needs the SPIR-V operation Op{name}, which has no translation"
                )),
                (_, Unsupported::LocalMethod) => {
                    item.refusal("it calls a method of a struct that is declared inside a function")
                }
            },
            Failure::Tool(message) => item
                .refusal(message)
                .with_help("the tool fails on this declaration alone; write it another way"),
        };
        wrappers::explain(scan, unit).unwrap_or(refusal)
    }
}

/// Makes a refusal of a remark. It points at `otherwise` if the remark's line is generated code.
pub fn remarked(remark: &Remark, shard: &Shard, otherwise: Position) -> Refusal {
    let at = shard.position(remark.line).unwrap_or(otherwise);
    let kind = if remark.is_limit { RefusalKind::Limit } else { RefusalKind::Unsupported };
    Refusal::new(&remark.message, at, &remark.word).with_kind(kind).with_help(&remark.help)
}

fn uncompiled(error: &DxcError, shard: &Shard, otherwise: Position) -> Refusal {
    let help = match (error.kind, shard.plan.sentinels.keys().next()) {
        (DxcErrorKind::UndefinedFunction, _) => {
            "it calls a function that is declared but never defined: if the consumer supplies its body, name it with `--extern NAME`, or under `externs` in the manifest".to_owned()
        }
        (DxcErrorKind::UnregisteredDeclaration, _) => {
            "dxc 1.9 has the static members that older versions lack: use it, or a global constant"
                .to_owned()
        }
        (_, Some(capacity)) => {
            format!("the code must be valid for any value of a capacity such as `{capacity}`")
        }
        (_, None) => REWRITE_HELP.to_owned(),
    };
    let message = format!("dxc cannot compile it to SPIR-V: {}", shard.unmask(&error.message));
    Refusal::new(message, shard.position(error.line).unwrap_or(otherwise), "").with_help(help)
}
