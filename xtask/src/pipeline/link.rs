//! Joins the shards into parts, and has a compiler check those before anyone else sees them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use model::Refusal;
use model::options::Language;
use model::source::{ItemId, Source};
use partition::Linked;
use rayon::prelude::*;

use super::Job;
use super::outline::Outline;
use super::shards::Compiled;
use crate::exit;
use crate::manifest::Nan;
use crate::tools::Tool;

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
            let linked = linked.map_err(|refusals| self.refuse(&source.files, &refusals))?;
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
            .filter_map(|(path, index)| Some((root.join(path).canonicalize().ok()?, index)))
            .collect();
        // A file's own entry outranks that of a folder around it.
        let owner = |file: &model::source::File| {
            let path = root.join(&file.name).canonicalize().unwrap_or_default();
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
            dump: None,
        }
    }

    fn glslang_rejection(&self, linked: &Linked) -> Result<Option<Rejection>> {
        let stages = ["frag", "vert"].par_iter().map(|stage| self.first_rejection(linked, stage));
        Ok(stages.collect::<Result<Vec<_>>>()?.into_iter().flatten().next())
    }

    /// Compiles each part after its dependencies.
    fn first_rejection(&self, linked: &Linked, stage: &str) -> Result<Option<Rejection>> {
        let (library, texts) = (&linked.translation.library, &linked.translation.texts);
        let suits = |name: &String| {
            stage == "frag"
                || library.with_dependencies(&[name]).iter().all(|part| !part.fragment_only)
        };
        let (mut files, mut records) = (Vec::new(), Vec::new());
        for (index, part) in library.parts.iter().enumerate().filter(|(_, part)| suits(&part.name))
        {
            // A part that comes first in another's shader is checked there.
            let is_covered = |other: &model::library::Part| {
                other.dependencies == [part.name.clone()] && suits(&other.name)
            };
            if library.parts.iter().any(is_covered) {
                continue;
            }
            let mut shader =
                String::from("#version 300 es\nprecision highp float;\nprecision highp int;\n");
            let included = library.with_dependencies(&[&part.name]);
            for (number, text) in texts
                .iter()
                .enumerate()
                .filter(|(number, _)| included.contains(&&library.parts[*number]))
            {
                write!(shader, "#line 1 {number}\n{text}")?;
            }
            files.push(format!("part-{index}.{stage}"));
            let outline = Outline::new(&shader);
            let key = self.cache.key("bodies", [stage, &outline.declarations()]);
            let unchecked = outline.without(&self.cache.get(&key).unwrap_or_default());
            std::fs::write(
                self.folder.join(&files[files.len() - 1]),
                unchecked + "void main() {}\n",
            )?;
            records.push((key, outline.digests()));
        }
        if files.is_empty() {
            return Ok(None);
        }
        let output = self
            .trace
            .time("glslang", || self.tools.run(Tool::Glslang, self.folder, &files))
            .map_err(exit::broken_tool)?;
        if output.status.success() {
            records.iter().for_each(|(key, passed)| self.cache.put(key, passed));
            return Ok(None);
        }
        let parse = |text: &str| {
            let mut pieces = text.strip_prefix("ERROR: ")?.splitn(3, ':');
            let (part, line): (usize, usize) =
                (pieces.next()?.parse().ok()?, pieces.next()?.parse().ok()?);
            Some(Rejection {
                item: linked.item_at(part, line),
                message: pieces.next()?.trim().to_owned(),
            })
        };
        let said = String::from_utf8_lossy(&output.stdout);
        said.lines()
            .find_map(parse)
            .map(Some)
            .ok_or_else(|| exit::broken_tool(format!("glslang failed ({}): {said}", output.status)))
    }
}
