//! Joins the shards into parts, and has a compiler check those before anyone else sees them.

mod glslang;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use model::Refusal;
use model::options::{Language, Matrices};
use model::source::{ItemId, Source};
use partition::Linked;

use super::Job;
use super::shards::Compiled;
use crate::exit;
use crate::manifest::Nan;

/// A compiler's first error in a translation.
pub(super) struct Rejection {
    /// The item at its line.
    pub item: Option<ItemId>,
    pub message: String,
}

impl Job<'_> {
    pub(super) fn link(
        &self,
        source: &Source,
        shards: &[Compiled],
        mut refused: BTreeMap<ItemId, Refusal>,
    ) -> Result<Linked> {
        let options = self.link_options(source);
        let shards: Vec<partition::Shard> = shards
            .iter()
            .map(|shard| partition::Shard {
                glsl: &shard.crossed.glsl,
                symbols: &shard.crossed.symbols,
                slots: &shard.slots,
            })
            .collect();
        loop {
            let linked = self.trace.time("partition", || {
                partition::link(source, &shards, &refused, &options, &mut *self.target())
            });
            let linked = linked.map_err(|error| match error {
                partition::Error::Refused(refusals) => self.refuse(&source.files, &refusals),
                wish => exit::usage(wish.to_string()),
            })?;

            if !linked.refusals.is_empty() && !self.package.manifest.keep_going {
                // The build fails, so no one will see this text.
                return Ok(linked);
            }
            let (compiler, dialect, rejection) = match self.options.language {
                Language::Glsl => ("glslang", "GLSL ES 3.00", self.glslang_rejection(&linked)?),
                Language::Wgsl => ("naga", "WGSL", self.naga_rejection(&linked)?),
            };
            let Some(Rejection { item, message }) = rejection else { return Ok(linked) };
            match item.filter(|item| !refused.contains_key(item)) {
                Some(item) => {
                    let refusal = source.items[item]
                        .refusal(format!("its translation is not valid {dialect}: {message}"));
                    refused.insert(
                        item,
                        refusal.with_help("write it another way, or leave it out with a macro"),
                    )
                }
                None => bail!("{compiler} rejects the translation: {message}"),
            };
        }
    }

    fn target(&self) -> Box<dyn ir::Target> {
        let exact_nan = self.package.manifest.nan == Nan::Exact;
        match self.options.language {
            Language::Glsl => Box::new(glsl::Glsl::new(exact_nan)),
            Language::Wgsl => Box::new(wgsl::Wgsl::new(exact_nan)),
        }
    }

    fn link_options(&self, source: &Source) -> partition::Options {
        let (root, manifest) = (&self.package.root, &self.package.manifest);
        let index = |name: &String| manifest.parts.iter().position(|part| part.name == *name);
        let parts = manifest.parts.iter().map(|part| partition::Part {
            name: part.name.clone(),
            needs: part.needs.iter().filter_map(index).collect(),
            banner: part.banner.clone(),
            license: part.license.clone().or(manifest.license.clone()),
        });
        let claims = manifest
            .parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| part.files.iter().map(move |path| (path, index)));
        let claims: Vec<(PathBuf, usize)> = claims
            .filter_map(|(path, index)| Some((process::real_path(root.join(path)).ok()?, index)))
            .collect();
        // A file's own entry outranks that of a folder around it.
        let owner = |file: &model::source::File| {
            let path = process::real_path(root.join(&file.name)).unwrap_or_default();
            let claim = claims
                .iter()
                .filter(|(claimed, _)| path.starts_with(claimed))
                .max_by_key(|(claimed, _)| claimed.components().count());
            // Unless a part claims them, the host's declarations go where all parts can follow.
            claim
                .map(|claim| claim.1)
                .or((file.origin != model::source::Origin::Library).then_some(0))
                .or_else(|| manifest.parts.iter().position(|part| part.files.is_empty()))
        };
        partition::Options {
            name: manifest.name.clone(),
            parts: parts.collect(),
            owners: source.files.iter().map(owner).collect(),
            has_columns: manifest.matrices.unwrap_or(self.options.language.default_matrices())
                == Matrices::Columns,
            wishes: partition::Wishes {
                prefix: manifest.prefix.clone(),
                renames: manifest.rename.clone(),
            },
            host: partition::HostOptions {
                uniforms: self.uniforms(),
                externs: manifest.externs.clone(),
            },
            dump: None,
        }
    }
}
