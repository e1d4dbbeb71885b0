//! Splits the library into shards, compiles them on all cores, and narrows a failure to its cause.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use model::Refusal;
use model::source::ItemId;
use rayon::prelude::*;
use wrappers::{Scan, Shard, ShardOptions, Unit};

use super::Job;
use super::failure::{Failure, remarked};
use super::stages::{Crossed, Stages, Stop};
use crate::exit;

/// The usual size of a shard, in tokens. Smaller ones pay more for starting the tools, and larger
/// ones for the tools' quadratic time.
const SHARD_TOKENS: usize = 6000;
/// What a unit costs beyond its own tokens: its wrapper, its stub and its share of the entry point.
const UNIT_TOKENS: usize = 25;
/// How often a sentinel that turns up by chance is replaced.
const SENTINEL_TRIES: usize = 3;

pub struct CompiledShard {
    pub crossed: Crossed,
    pub slots: Vec<ItemId>,
    pub warnings: Vec<Refusal>,
}

/// The shards that compiled, and the refusal of each unit that did not.
type ShardResults = (Vec<CompiledShard>, BTreeMap<ItemId, Refusal>);

fn succeeded(crossed: Crossed, shard: Shard) -> ShardResults {
    let warning = |remark| remarked(remark, &shard, Default::default());
    let warnings = crossed.warnings.iter().map(warning).collect();
    (vec![CompiledShard { crossed, slots: shard.slots, warnings }], BTreeMap::new())
}

fn merge(results: Vec<ShardResults>) -> ShardResults {
    let (shards, refused): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    (shards.into_iter().flatten().collect(), refused.into_iter().flatten().collect())
}

/// Splits the units into shards of about `target` tokens. A hash of their names chooses each cut,
/// so an edit moves no boundary far from it, and the other shards are still in the cache.
fn split<'u>(scan: &Scan, units: &'u [Unit], target: usize) -> Vec<&'u [Unit]> {
    let rank = |unit: &Unit| {
        let item = &scan.source.items[unit.item()];
        let parameter_types = item
            .function()
            .map(|function| Vec::from_iter(function.parameters.iter().map(|it| &it.ty)));
        BuildHasherDefault::<DefaultHasher>::default().hash_one((&item.name, parameter_types))
    };
    let ranks = Vec::from_iter(units.iter().map(rank));
    // The weight of all the units before each index.
    let mut before = vec![0];
    for unit in units {
        before.push(before[before.len() - 1] + scan.weight(unit) + UNIT_TOKENS);
    }
    let (mut shards, mut pending) = (Vec::new(), vec![(0, units.len())]);
    while let Some((start, end)) = pending.pop() {
        let weight = before[end] - before[start];
        // A cut lies in the middle tenth or as near as it can, so that two cores finish together.
        let distance =
            |index: usize| (2 * (before[index] - before[start])).abs_diff(weight).max(weight / 10);
        let cuts = (start + 1..end).filter(|_| weight > target * 3 / 2);
        match cuts.min_by_key(|&index| (distance(index), ranks[index])) {
            Some(cut) => pending.extend([(cut, end), (start, cut)]),
            None => shards.push((weight, &units[start..end])),
        }
    }
    // The largest first, so that no core is left with a large one at the end.
    shards.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
    shards.into_iter().map(|(_, shard)| shard).filter(|shard| !shard.is_empty()).collect()
}

pub(super) fn compile(job: &Job, scan: &Scan, units: &[Unit]) -> Result<ShardResults> {
    let target =
        std::env::var("SHADERPORT_SHARD_TOKENS").map_or(Ok(SHARD_TOKENS), |text| text.parse());
    let target =
        target.map_err(|_| exit::usage("SHADERPORT_SHARD_TOKENS must be a whole number"))?;
    let mut sentinels = scan.sentinels(job.options.sentinels.values().copied());
    sentinels.extend(job.options.sentinels.clone());
    let Job { package, tools, trace, folder, .. } = *job;
    let compiler = ShardCompiler {
        job,
        stages: Stages { tools, trace, folder, version: package.manifest.hlsl_version },
        scan,
        options: ShardOptions { sentinels, fold_constants: false },
        tools_are_sound: AtomicBool::new(false),
    };
    let shards = split(scan, units, target).into_iter().enumerate().par_bridge();
    let compile_all = || {
        shards
            .map(|(index, shard)| Ok((index, compiler.compile(shard)?)))
            .collect::<Result<Vec<(usize, ShardResults)>>>()
    };
    let (results, leftovers) = rayon::join(compile_all, || compiler.check_leftovers());
    let mut results = leftovers.and(results)?;
    results.sort_by_key(|result| result.0);
    Ok(merge(results.into_iter().map(|result| result.1).collect()))
}

struct ShardCompiler<'c> {
    job: &'c Job<'c>,
    stages: Stages<'c>,
    scan: &'c Scan<'c>,
    options: ShardOptions,
    tools_are_sound: AtomicBool,
}

impl ShardCompiler<'_> {
    fn compile(&self, units: &[Unit]) -> Result<ShardResults> {
        if units.is_empty() {
            return Ok(ShardResults::default());
        }
        let (shard, failure) = match self.attempt(units, &self.options)? {
            (shard, Ok(crossed)) => return Ok(succeeded(crossed, shard)),
            (shard, Err(failure)) => (shard, failure),
        };
        self.rule_out_general_causes(&failure)?;
        if let [unit] = units {
            return self.last_attempt(unit, &shard, &failure);
        }
        // A failure that names its units sets them apart. Any other is found by halving.
        let blamed = failure.suspects(&shard);
        let (suspects, rest): (Vec<Unit>, Vec<Unit>) =
            units.iter().cloned().partition(|unit| blamed.contains(&unit.item()));
        let groups: Vec<&[Unit]> = if suspects.is_empty() {
            units.chunks(units.len().div_ceil(2)).collect()
        } else {
            [&rest[..]].into_iter().chain(suspects.chunks(1)).collect()
        };
        groups.into_par_iter().map(|group| self.compile(group)).collect::<Result<_>>().map(merge)
    }

    fn check_leftovers(&self) -> Result<()> {
        let Some(shard) = self.scan.leftovers(&self.options) else { return Ok(()) };
        let key = self.job.cache.key("leftovers", [&shard.text, &self.stages.version.year()]);
        if self.job.cache.get::<()>(&key).is_none() {
            match self.stages.rewrite(&shard, "leftovers") {
                Ok(_) => self.job.cache.put(&key, &()),
                // The leftover declarations may be valid HLSL that a shard cannot take, which
                // matters only to code that uses them.
                Err(Stop::Shard(_)) => self.job.check_syntax()?,
                Err(Stop::Build(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn rule_out_general_causes(&self, failure: &Failure) -> Result<()> {
        match failure {
            Failure::Hlsl(_) => self.job.check_syntax()?,
            // No lock is held, since a thread that waits for a tool may take on another shard.
            Failure::Tool(_) if !self.tools_are_sound.load(Ordering::Relaxed) => {
                self.stages.check_tools()?;
                self.tools_are_sound.store(true, Ordering::Relaxed);
            }
            _ => {}
        }
        Ok(())
    }

    /// Retries a unit that fails alone with constants folded, since it may need one where a twin was put.
    fn last_attempt(&self, unit: &Unit, shard: &Shard, failure: &Failure) -> Result<ShardResults> {
        let folded = ShardOptions { fold_constants: true, ..self.options.clone() };
        if matches!(failure, Failure::Hlsl(_) | Failure::Tool(_))
            && self.scan.shard(std::slice::from_ref(unit), &folded).text != shard.text
            && let (shard, Ok(crossed)) = self.attempt(std::slice::from_ref(unit), &folded)?
        {
            return Ok(succeeded(crossed, shard));
        }
        let refusal = failure.refusal(self.scan, shard, unit.item());
        Ok((Vec::new(), BTreeMap::from([(unit.item(), refusal)])))
    }

    /// Compiles the units, with other sentinels if one that is not pinned turns up by chance.
    fn attempt(
        &self,
        units: &[Unit],
        options: &ShardOptions,
    ) -> Result<(Shard, Result<Crossed, Failure>)> {
        let (job, mut options, mut tried) = (self.job, options.clone(), Vec::new());
        loop {
            let shard = job.trace.time("wrappers", || self.scan.shard(units, &options));
            if units.len() > 1 && !shard.spells_sentinel.is_empty() {
                // The shard would most likely fail, so the units that spell a sentinel are set apart at once.
                return Ok((shard, Err(Failure::Sentinel(String::new()))));
            }
            tried.extend(options.sentinels.values());
            let others = || ShardOptions {
                sentinels: self.scan.sentinels(tried.iter().copied()),
                ..options.clone()
            };
            let key = job.cache.key(
                "shard",
                [
                    &shard.text,
                    &self.stages.version.year(),
                    &format!("{:?}", (&shard.plan, &shard.facts)),
                ],
            );
            let result = match job.trace.time("cache", || job.cache.get(&key)) {
                Some(result) => result,
                None => {
                    let control = shard.needs_control.then(|| self.scan.shard(units, &others()));
                    let result = match self.stages.run(&shard, control.as_ref()) {
                        Ok(crossed) => Ok(crossed),
                        Err(Stop::Shard(failure)) => Err(failure),
                        Err(Stop::Build(error)) => return Err(error),
                    };
                    // A crash or a time-out may be the machine's doing, and not happen again.
                    if !matches!(result, Err(Failure::Tool(_))) {
                        job.trace.time("cache", || job.cache.put(&key, &result));
                    }
                    result
                }
            };
            let may_retry = job.options.sentinels.is_empty()
                && tried.len() < SENTINEL_TRIES * options.sentinels.len();
            match result {
                Err(Failure::Sentinel(_)) if may_retry => options = others(),
                result => return Ok((shard, result)),
            }
        }
    }
}
