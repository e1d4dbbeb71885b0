//! Describes the finished library: its text, and what became of every declaration in the source.

mod filtering;
mod functions;
mod hlsl;
mod kernels;
mod programs;
mod snippets;
mod uniforms;

use std::collections::{BTreeSet, HashMap};

use ir::{Expr, GlobalId, Id, Origin, Piece, StructId, Type};
use model::Refusal;
use model::source::{self, ItemId, Kind, Storage};
use rayon::prelude::*;
use registry::{Library, Status, Translation};

use crate::layout::Placed;
use crate::{DeclarationStart, Finished, Linked};

pub fn describe(finished: &Finished, placed: &[Vec<Placed>]) -> Linked {
    let Finished { program, options, .. } = *finished;
    let uniforms = uniforms::declared(program);
    let needs = uniforms::needs(finished, &uniforms);
    let mut lister =
        Lister { finished, part_of: HashMap::new(), unused: Vec::new(), uniforms, needs };
    let (mut parts, mut texts, mut origins, mut printed) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let modules = crate::copies::modules(finished, placed);
    for (index, entries) in placed.iter().enumerate() {
        for id in entries.iter().filter_map(Placed::defined) {
            lister.part_of.entry(id).or_insert(index);
        }
        let pieces: Vec<String> =
            entries.par_iter().map(|entry| finished.entry_text(&modules[index], entry)).collect();
        let (text, lines) = finished.part_text(index, placed, &pieces);
        let start = |(line, entry): (usize, &Placed)| DeclarationStart {
            line,
            item: entry.id().and_then(|id| program.item_of(id)),
        };
        origins.push(lines.into_iter().zip(entries).map(start).collect());
        parts.push(lister.part(index, entries, &text));
        texts.push(text);
        printed.extend(entries.iter().zip(pieces));
    }
    let (ids, functions): (Vec<_>, Vec<_>) = lister.functions().into_iter().unzip();
    let structure = |entry: &Placed| {
        if let Id::Struct(id) = entry.id()? { Some(lister.structure(id)) } else { None }
    };
    let shaders = crate::programs::stage_files(finished, placed);
    let uniforms = lister.uniforms();
    let library = Library {
        programs: lister.programs(&parts, &shaders, &uniforms),
        switches: Vec::new(),
        format: registry::FORMAT,
        language: finished.target.dialect().language(),
        name: options.name.clone(),
        toolchain: Default::default(),
        sources: Vec::new(),
        parts,
        capacities: program.source.capacities.iter().filter_map(|it| lister.capacity(it)).collect(),
        macros: lister.open_macros(),
        structs: placed.iter().flatten().filter_map(structure).collect(),
        constants: (0..program.source.items.len())
            .filter_map(|item| lister.constant(item))
            .collect(),
        uniforms,
        functions,
        kernels: lister.kernels(&ids),
        renamed: finished.names.renamed.clone(),
    };
    let mut refusals: Vec<(ItemId, Refusal)> = Vec::new();
    for item in 0..program.source.items.len() {
        refusals.extend(program.refusals(item).map(|refusal| (item, refusal.clone())));
    }
    refusals.extend(finished.programs.refusals());
    refusals.dedup();
    lister.unused.sort_by_key(|&(item, _)| item);
    let snippets = snippets::describe(finished, printed, &ids);
    let translation = Translation { library, texts, snippets, shaders };
    let warning = |(id, ir::Obstacle { kind, message, help }): (Id, _)| {
        Some(Refusal { kind, help, ..program.item(program.item_of(id)?).refusal(message) })
    };
    Linked {
        translation,
        warnings: finished.warnings.iter().cloned().filter_map(warning).collect(),
        frozen: crate::macros::frozen(program),
        refusals,
        unused: lister.unused,
        origins,
        obvious_pair: crate::programs::obvious_pair(finished),
        dump: String::new(),
        record: Default::default(),
        spared: finished.spared.count(),
    }
}

struct Lister<'r> {
    finished: &'r Finished<'r>,
    /// The first part that has each declaration.
    part_of: HashMap<Id, usize>,
    unused: Vec<(ItemId, Refusal)>,
    uniforms: Vec<GlobalId>,
    /// The indices in `uniforms` of those that each declaration needs.
    needs: HashMap<Id, BTreeSet<usize>>,
}

impl Lister<'_> {
    fn part(&self, index: usize, entries: &[Placed], text: &str) -> registry::Part {
        let Finished { options, target, .. } = *self.finished;
        let part = &options.parts[index];
        registry::Part {
            name: part.name.clone(),
            file: format!("{}.{}", part.name, target.dialect().language().extension()),
            dependencies: part.needs.iter().map(|&need| options.parts[need].name.clone()).collect(),
            sha256: registry::sha256(text),
            fragment_only: entries
                .iter()
                .filter_map(Placed::defined)
                .any(|id| self.finished.needs_fragment(id)),
            license: part.license.clone(),
        }
    }

    /// The part that has the declaration, or else the one that owns the file.
    fn part_name(&self, id: Option<Id>, file: usize) -> String {
        let options = self.finished.options;
        let part = id.and_then(|id| self.part_of.get(&id).copied()).or(options.owners[file]);
        part.map(|part| options.parts[part].name.clone()).unwrap_or_default()
    }

    fn capacity(&self, capacity: &source::Capacity) -> Option<registry::Capacity> {
        let program = self.finished.program;
        Some(registry::Capacity {
            name: capacity.name.clone(),
            default: capacity.default,
            constant: program.module[program.capacity(&capacity.name)?].name.clone(),
            part: self.part_name(None, capacity.guard.file),
        })
    }

    /// Lists the open macros in the order of their files and lines.
    fn open_macros(&self) -> Vec<registry::OpenMacro> {
        let program = self.finished.program;
        let mut open = Vec::from_iter(&program.open_macros);
        open.sort_by_key(|&(&id, _)| program.item_of(id).map(|item| program.item(item).at));
        open.into_iter().filter_map(|(&id, default)| self.open_macro(id, default)).collect()
    }

    fn open_macro(&self, id: GlobalId, default: &Expr) -> Option<registry::OpenMacro> {
        let program = self.finished.program;
        let (global, item) = (program.module.globals.get(id)?, program.item(program.item_of(id)?));
        let components = ir::evaluate::scalars_of(&program.module, default).ok();
        let components = components
            .filter(|all| all.iter().all(|one| one.value().is_finite()))
            .unwrap_or_default();
        Some(registry::OpenMacro {
            name: global.name.clone(),
            ty: program.module.spelled(&global.ty),
            default: components.into_iter().map(ir::Literal::value).collect(),
            part: self.part_name(None, item.at.file),
            comment: item.comments.above.clone(),
        })
    }

    fn structure(&self, id: StructId) -> registry::Struct {
        let (program, module) = (self.finished.program, &self.finished.program.module);
        let item = program.item_of(id).map(|item| program.item(item));
        let scope = item.map(|item| [&item.scope[..], std::slice::from_ref(&item.name)].concat());
        let declared = |member: &ir::Member| program.declared_member(id, member);
        let member = |member: &ir::Member| registry::Member {
            hlsl_enum: declared(member)
                .and_then(|it| program.source.enums.named(scope.as_ref()?, &it.ty).cloned()),
            bits: declared(member).and_then(|it| it.bits),
            hlsl_name: member.source_name.clone(),
            target_name: member.name.clone(),
            ty: module.spelled(&member.ty),
            size: member.size,
        };
        let is_ours = matches!(program.origin(id), Origin::Row(_) | Origin::Piece(..));
        registry::Struct {
            hlsl_name: (!is_ours).then(|| hlsl::element_type(program, &Type::Struct(id))),
            target_name: module[id].name.clone(),
            part: self.part_name(Some(id.into()), 0),
            comment: item.map(|item| item.comments.above.clone()).unwrap_or_default(),
            members: module[id].members.iter().map(member).collect(),
        }
    }

    /// Why an item has no translation. One that never failed is noted as unused.
    fn reason(&mut self, id: ItemId, otherwise: &str) -> String {
        let program = self.finished.program;
        match program.refusals(id).next() {
            Some(refusal) => refusal.message.clone(),
            None => {
                self.unused.push((id, program.item(id).refusal(otherwise)));
                otherwise.to_owned()
            }
        }
    }

    fn constant(&mut self, id: ItemId) -> Option<registry::Constant> {
        let (program, item) = (self.finished.program, self.finished.program.item(id));
        let Kind::Global(declared) = &item.kind else { return None };
        let global = program.global_of(id).map(|id| &program.module[id]);
        let function = program.find(&Origin::Piece(id, Piece::Computed));
        let function = function.and_then(Id::function).map(|id| &program.module[id]);
        let is_translated = global.is_some() || function.is_some();
        let why = match declared.storage {
            _ if program.is_left_out(id) => return None,
            Storage::Uniform | Storage::GroupShared if program.refusals(id).next().is_none() => {
                return None;
            }
            Storage::Macro(_) if global.is_none() => return None,
            _ if program.global_of(id).is_some_and(|id| program.open_macros.contains_key(&id)) => {
                return None;
            }
            _ => "a template's constant is folded into its uses",
        };
        Some(registry::Constant {
            hlsl_name: item.qualified_name(),
            target_name: global.map(|global| global.name.clone()),
            part: self.part_name(None, item.at.file),
            file: program.source.files[item.at.file].name.clone(),
            line: item.at.line,
            function: function.map(|function| function.name.clone()),
            status: if is_translated { Status::Translated } else { Status::Skipped },
            reason: (!is_translated).then(|| self.reason(id, why)),
            ty: global.map(|global| program.module.spelled(&global.ty)),
            mutable: matches!(declared.storage, Storage::Static | Storage::GroupShared)
                && global.is_none_or(|global| global.storage != ir::Storage::Constant),
            is_macro: matches!(declared.storage, Storage::Macro(_))
                || program.source.macros.kept.contains(&id),
            comment: item.comments.above.clone(),
        })
    }
}
