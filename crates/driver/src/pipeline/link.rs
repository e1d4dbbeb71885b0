//! Joins the shards into parts, and has a compiler check those before anyone else sees them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use model::Refusal;
use model::options::Matrices;
use model::program::Program;
use model::source::{ItemId, Source};
use partition::Linked;

use super::Job;
use super::diagnostics::refuse;
use super::failure::REWRITE_HELP;
use super::notes::kernels;
use super::shards::CompiledShard;
use crate::backends::{self, Rejection, Workbench};
use crate::exit;

pub(super) fn run(
    job: &Job,
    source: &Source,
    shards: &[CompiledShard],
    programs: Vec<Program>,
    mut refused: BTreeMap<ItemId, Refusal>,
) -> Result<Linked> {
    kernels::check_formats(&job.package.manifest, source)?;
    let (backend, options) =
        (backends::of(job.options.language), link_options(job, source, programs));
    let shards: Vec<partition::CrossedShard> = shards
        .iter()
        .map(|shard| partition::CrossedShard {
            glsl: &shard.crossed.glsl,
            symbols: &shard.crossed.symbols,
            slots: &shard.slots,
        })
        .collect();
    let key = job.cache.key("link", [format!("{:?}", (job.package, job.options, &options))]);
    let earlier = job.trace.time("cache", || job.cache.get(&key)).unwrap_or_default();
    let new_target = || (backend.target)(&job.package.manifest, &options);
    loop {
        let input =
            partition::Input { source, shards: &shards, refused: &refused, options: &options };
        let linked = job.trace.time("partition", || partition::link(input, &earlier, &new_target));
        let linked = linked.map_err(|error| match error {
            partition::Error::Refused(refusals) => refuse(job.package, &source.files, &refusals),
            option => exit::usage(option.to_string()),
        })?;
        if job.context.keep_temps {
            std::fs::write(job.folder.join("passes.txt"), &linked.dump)?;
        }

        if !linked.refusals.is_empty() && !job.package.manifest.keep_going {
            // The build fails, so no one will see this text.
            return Ok(linked);
        }
        let Job { tools, cache, folder, trace, .. } = *job;
        let (rejection, ()) = rayon::join(
            || (backend.check)(&Workbench { tools, cache, folder, trace }, &linked.translation),
            || trace.time("cache", || cache.put(&key, &linked.record)),
        );
        let Some(Rejection { place, message }) = rejection? else {
            if job.context.verbose && linked.spared > 0 {
                eprintln!("{} functions keep their text from the last build", linked.spared);
            }
            return Ok(linked);
        };
        let (compiler, dialect) = (backend.compiler.name(), backend.dialect.title());
        let item = place.and_then(|(part, line)| linked.item_at(part, line));
        match item.filter(|item| !refused.contains_key(item)) {
            Some(item) => {
                let refusal = source.items[item]
                    .refusal(format!("its translation is not valid {dialect}: {message}"));
                refused.insert(item, refusal.with_help(REWRITE_HELP))
            }
            None => bail!("{compiler} rejects the translation: {message}"),
        };
    }
}

fn link_options(job: &Job, source: &Source, programs: Vec<Program>) -> partition::Options {
    let (root, manifest) = (&job.package.root, &job.package.manifest);
    let index = |name: &String| manifest.parts.iter().position(|part| part.name == *name);
    let parts = manifest.parts.iter().map(|part| partition::PartOptions {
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
        // Unless a part claims them, the host's declarations go in the first part, before all that
        // may use them.
        claim
            .map(|claim| claim.1)
            .or((file.origin != model::source::FileOrigin::Library).then_some(0))
            .or_else(|| manifest.parts.iter().position(|part| part.files.is_empty()))
    };
    partition::Options {
        name: manifest.name.clone(),
        parts: parts.collect(),
        owners: source.files.iter().map(owner).collect(),
        has_columns: manifest.matrices.of(job.options.language) == Matrices::Columns,
        wishes: partition::Wishes {
            prefix: manifest.prefix.clone(),
            renames: manifest.rename.clone(),
        },
        host: partition::HostOptions {
            uniforms: manifest.uniforms,
            externs: manifest.externs.clone(),
        },
        exact: manifest.exact.clone(),
        relaxed: manifest.relaxed.clone(),
        programs,
        only: manifest.only.clone(),
        dump: job.context.keep_temps.then_some(backends::DUMP),
    }
}
