//! Makes programs of pairs of functions, once the library has its final names.
//!
//! An entry point is translated as the plain function that it is. [`signature`] flattens what it
//! takes and gives, [`linking`] makes the stages meet, and [`entry`] writes the code that calls it.

mod entry;
mod files;
mod linking;
mod obvious;
mod reads;
mod signature;

use std::collections::HashSet;

use ir::{EntryPoint, Expr, FunctionId, Id, Origin, PortRole, Program, Storage, Target};
use model::program::{self, Stage};
use model::source::{ItemId, Source};
use model::{Refusal, Unmatched};

use crate::Options;
use entry::{Claims, EntryRequest, VaryingSlot};
pub use files::stage_files;
use linking::{Wire, Wired};
pub use obvious::obvious_pair;

/// What became of the programs that the options ask for.
#[derive(Default)]
pub struct Programs {
    /// One outcome for each program, in order.
    pub outcomes: Vec<ProgramOutcome>,
    pub entries: Vec<EntryPoint>,
}

impl Programs {
    /// Why some functions that are translated make no program.
    pub fn refusals(&self) -> impl Iterator<Item = (ItemId, Refusal)> {
        self.outcomes.iter().filter_map(|outcome| match &outcome.stages {
            Err(ProgramFailure::Refused(item, refusal)) => Some((*item, refusal.clone())),
            Err(ProgramFailure::Lacks(_)) | Ok(_) => None,
        })
    }
}

pub struct ProgramOutcome {
    /// The vertex function and the pixel function.
    pub items: [ItemId; 2],
    pub stages: Result<LinkedStages, ProgramFailure>,
}

pub struct LinkedStages {
    pub wired: [Wired; 2],
    /// Indices into [`Programs::entries`].
    pub entries: [usize; 2],
}

pub enum ProgramFailure {
    /// This function is refused, and its refusal is reported already.
    Lacks(ItemId),
    /// The functions are translated, but make no program.
    Refused(ItemId, Refusal),
}

/// The vertex function and the pixel function of each program.
pub fn items(source: &Source, wanted: &[program::Program]) -> Result<Vec<[ItemId; 2]>, Unmatched> {
    let find = |name: &String| {
        let functions = (0..source.items.len()).filter(|&id| source.items[id].function().is_some());
        let names: Vec<String> =
            functions.clone().map(|id| source.items[id].qualified_name()).collect();
        let namesakes = functions.zip(&names).filter(|(_, own)| *own == name).map(|(id, _)| id);
        // Of several overloads, the one that has semantics is meant.
        let found = namesakes.max_by_key(|&id| obvious::has_semantics(source, id));
        found.ok_or_else(|| Unmatched::new("--program", "function", name, &names))
    };
    wanted.iter().map(|wanted| Ok([find(&wanted.vertex)?, find(&wanted.pixel)?])).collect()
}

/// Links each program. Where entry points share the library's text, each takes its function's name.
pub fn link(
    program: &mut Program,
    target: &dyn Target,
    options: &Options,
    items: &[[ItemId; 2]],
) -> Programs {
    let mut programs = Programs::default();
    for (wanted, &items) in options.programs.iter().zip(items) {
        let wired = wire(program, target, options, wanted, items);
        let stages = wired.map(|wired| LinkedStages { wired, entries: [0; 2] });
        programs.outcomes.push(ProgramOutcome { items, stages });
    }
    let mut linked: Vec<_> = (options.programs.iter().zip(&mut programs.outcomes))
        .filter_map(|(wanted, outcome)| Some((wanted, outcome.stages.as_mut().ok()?)))
        .collect();
    if linked.is_empty() {
        return programs;
    }
    let mut names = Claims { target, taken: names_in_use(program) };
    if target.stage_files().is_some() {
        for one in linked.chunks_mut(1) {
            add_entries(program, &mut names.clone(), one, &mut programs.entries);
        }
    } else {
        share_vertex_outputs(&mut linked);
        add_entries(program, &mut names, &mut linked, &mut programs.entries);
    }
    programs
}

fn wire(
    program: &Program,
    target: &dyn Target,
    options: &Options,
    wanted: &program::Program,
    items: [ItemId; 2],
) -> Result<[Wired; 2], ProgramFailure> {
    let refused = |stage: Stage, refusal: Refusal| {
        let message = format!("as the {} function of `{}`, {refusal}", stage.name(), wanted.name);
        ProgramFailure::Refused(items[stage as usize], Refusal { message, ..refusal })
    };
    let at_name = |stage: Stage, message: String| {
        refused(stage, program.item(items[stage as usize]).refusal(message))
    };
    if let Some((stage, name)) = wanted.other_stages.first() {
        let (stage, dialect) = (stage.name(), target.dialect().title());
        let message = format!("it is followed by `{name}`, a {stage} stage, which {dialect} lacks");
        return Err(at_name(Stage::Vertex, message));
    }
    let mut functions = Vec::new();
    for (stage, item) in Stage::ALL.into_iter().zip(items) {
        let own = program.item(item);
        if !own.template.is_empty() || own.function().is_some_and(|function| function.has_self) {
            return Err(at_name(stage, "it cannot be a template or a method".to_owned()));
        }
        let id = program.find(&Origin::item(item)).and_then(Id::function);
        let id = id.ok_or(ProgramFailure::Lacks(item))?;
        if let Some(problem) = unfit(program, id, stage) {
            return Err(at_name(stage, problem));
        }
        let signature = signature::of(program, id, options.has_columns);
        functions.push((id, signature.map_err(|refusal| refused(stage, refusal))?));
    }
    if linking::position(&linking::registers(&functions[0].1.outputs)).is_none() {
        return Err(at_name(
            Stage::Vertex,
            "it has no output with the semantic SV_Position".into(),
        ));
    }
    let pair = [0, 1].map(|index| (functions[index].0, &functions[index].1));
    let mut wired =
        linking::link(&program.module, pair).map_err(|(stage, it)| refused(stage, it))?;
    // A language without a point size draws one pixel, as Direct3D 10 does.
    let is_lacking = |wire: &Wire| {
        matches!(wire, Wire::Fixed(PortRole::PointSize, _))
            && target.lacks(PortRole::PointSize).is_some()
    };
    wired[0].outputs.retain(|(_, wire)| !is_lacking(wire));
    for (register, wire) in wired[1].inputs.iter().chain(&wired[1].outputs) {
        let role = match wire {
            Wire::Fixed(role, _) => *role,
            Wire::Varying(varying) => PortRole::Varying(0, varying.interpolation),
        };
        if let Some(what) = target.lacks(role) {
            let (path, dialect) = (&register.value.path, target.dialect().title());
            let message = format!("`{path}` needs {what}, which {dialect} lacks");
            return Err(refused(Stage::Pixel, register.value.refusal(message)));
        }
    }
    Ok(wired)
}

/// Why a function, with all that it uses, cannot run as that stage.
fn unfit(program: &Program, id: FunctionId, stage: Stage) -> Option<String> {
    let mut reached = Vec::from_iter(program.reach([id.into()]));
    reached.sort_by_key(|&id| program.item_of(id));
    reached.into_iter().find_map(|used| {
        let (name, module) = (program.describe(used), &program.module);
        match used {
            Id::Global(id)
                if module[id].storage == Storage::Static
                    && program
                        .item_of(id)
                        .is_some_and(|it| program.source.bindings.contains_key(&it))
                    && !matches!(program.origin(id), Origin::Piece(_, ir::Piece::IsSet)) =>
            {
                Some(format!(
                    "it reads `{name}`, which no host can set under `--uniforms variables`"
                ))
            }
            Id::Function(id) if stage == Stage::Vertex => {
                let samples =
                    |it: &Expr| matches!(it, Expr::Texture(read) if read.needs_neighbours());
                let needs_pixels =
                    module[id].effects.needs_fragment() || ir::any_expr(&module[id].body, &samples);
                let what = "discards, takes a derivative or samples without a level";
                needs_pixels.then(|| format!("it runs `{name}`, which {what}, as only a pixel can"))
            }
            _ => None,
        }
    })
}

/// The names that an entry point must not declare: the library's declarations and its capacities' macros.
fn names_in_use(program: &Program) -> HashSet<String> {
    let declared = program.module.ids().into_iter().map(|id| program.module.name(id));
    let capacities = program.source.capacities.iter().map(|capacity| capacity.name.as_str());
    declared.chain(capacities).map(str::to_owned).collect()
}

type Joined<'l> = (&'l program::Program, &'l mut LinkedStages);

/// One entry point serves all programs of a vertex function, so it writes what any of them reads.
fn share_vertex_outputs(linked: &mut [Joined]) {
    let all: Vec<Wired> = linked.iter().map(|(_, stages)| stages.wired[0].clone()).collect();
    for (_, LinkedStages { wired: [own, _], .. }) in linked {
        let function = own.function;
        own.outputs.clear();
        for other in all.iter().filter(|other| other.function == function) {
            other.outputs.iter().for_each(|(register, wire)| own.add_output(register, wire));
        }
    }
}

/// Gives each varying the lowest location that no other of the same vertex function has.
fn slots(names: &mut Claims, linked: &[Joined]) -> Vec<VaryingSlot> {
    let lists: Vec<_> = linked.iter().map(|(_, stages)| stages.wired[0].varyings()).collect();
    let mut slots: Vec<VaryingSlot> = Vec::new();
    for &varying in lists.iter().flatten() {
        if slots.iter().any(|slot| slot.varying == *varying) {
            continue;
        }
        let meets = |slot: &&VaryingSlot| {
            lists.iter().any(|list| list.contains(&varying) && list.contains(&&slot.varying))
        };
        let neighbours: Vec<&VaryingSlot> = slots.iter().filter(meets).collect();
        let location = (0..).find(|&free| neighbours.iter().all(|slot| slot.location != free));
        let wanted = names.target.legal(&format!("v_{}", varying.semantic), ir::NameKind::Global);
        let name = names::spelling::first_free(&wanted, |name| {
            names.taken.contains(name) || neighbours.iter().any(|slot| slot.name == name)
        });
        slots.push(VaryingSlot {
            varying: varying.clone(),
            location: location.unwrap_or_default(),
            name,
        });
    }
    names.taken.extend(slots.iter().map(|slot| slot.name.clone()));
    slots
}

/// Writes the entry points of programs that share one text.
fn add_entries(
    program: &mut Program,
    names: &mut Claims,
    linked: &mut [Joined],
    entries: &mut Vec<EntryPoint>,
) {
    let slots = slots(names, linked);
    let mut written: Vec<(Stage, Wired, usize)> = Vec::new();
    for (wanted, stages) in linked {
        for (stage, wired) in Stage::ALL.into_iter().zip(&stages.wired) {
            let wires = |wired: &Wired| Vec::from_iter(wired.inputs.iter().map(|it| it.1.clone()));
            let mut earlier = written.iter().filter(|(_, it, _)| it.function == wired.function);
            let first = earlier.clone().next().map(|&(.., index)| entries[index].code.name.clone());
            let same = earlier.find(|(own, it, _)| {
                *own == stage && it.clips == wired.clips && wires(it) == wires(wired)
            });
            if let Some(&(.., index)) = same {
                stages.entries[stage as usize] = index;
                continue;
            }
            let name = match first {
                _ if names.target.stage_files().is_some() => "main".to_owned(),
                Some(first) => names.claim(&first),
                None => take_name(program, names, wired.function),
            };
            let request =
                EntryRequest { name, stage, conventions: wanted.conventions, wired, slots: &slots };
            stages.entries[stage as usize] = entries.len();
            written.push((stage, wired.clone(), entries.len()));
            entries.push(entry::write(program, names, request));
        }
    }
}

/// Returns a function's name for its entry point, which no code may call. The function becomes `NAME_body`.
fn take_name(program: &mut Program, names: &mut Claims, id: FunctionId) -> String {
    let (mut own, written) = (program.module[id].name.clone(), program.describe(id));
    // A function gets a suffix if it is overloaded or called `main`. Its entry point can do without.
    let is_legal =
        written == "main" || names.target.legal(&written, ir::NameKind::Global) == written;
    if is_legal && own.starts_with(&format!("{written}_")) && names.taken.insert(written.clone()) {
        own = written;
    }
    let locals = program.module.functions.iter().flat_map(|(_, function)| &function.locals);
    let mut everywhere = names.clone();
    everywhere.taken.extend(locals.map(|local| local.name.clone()));
    program.module[id].name = names.claim(&everywhere.claim(&format!("{own}_body")));
    own
}
