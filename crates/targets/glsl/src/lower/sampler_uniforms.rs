//! The uniforms that a global texture becomes: one for each sampler through which it is read.
//!
//! How many those are is known only at the end. Until then each way of reading has a global of its
//! own, and [`SamplerUniforms::finish`] merges those that can be one.

use std::collections::{BTreeMap, HashMap, HashSet};

use ir::{Expr, Global, GlobalId, Origin, Piece, Program, Storage, TextureOp, Type};
use model::Opaque;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Through {
    Sampler(GlobalId),
    /// The texture is read through whichever sampler the callers pass.
    Parameter,
    /// The texture is only loaded from or measured, which needs no sampler.
    Nothing,
}

#[derive(Clone, Copy)]
struct Pair {
    id: GlobalId,
    through: Through,
    compares: bool,
}

#[derive(Default)]
pub struct SamplerUniforms {
    textures: BTreeMap<GlobalId, Vec<Pair>>,
    /// The sampler that the library's callers pass for a texture, by whether it is used to compare.
    lent: HashMap<(GlobalId, bool), GlobalId>,
}

impl SamplerUniforms {
    pub fn paired(
        &mut self,
        program: &mut Program,
        texture: GlobalId,
        through: Through,
        compares: bool,
    ) -> GlobalId {
        let pairs = self.textures.entry(texture).or_default();
        if let Some(pair) =
            pairs.iter().find(|pair| pair.through == through && pair.compares == compares)
        {
            return pair.id;
        }
        let item = program.item_of(texture).expect("a uniform is an item's");
        let members = program.origin(texture).members().to_owned();
        let id =
            program.global_id(Origin::Piece(item, Piece::Paired { members, number: pairs.len() }));
        let Global { name, ty, .. } = program.module[texture].clone();
        let paired =
            Global { name, ty: combined(&ty, compares), storage: Storage::Uniform, value: None };
        program.module.globals.insert(id, paired);
        if program.is_extern(texture) {
            program.host.externs.insert(id.into());
        }
        pairs.push(Pair { id, through, compares });
        id
    }

    /// Notes the sampler that a caller passes for a texture. False if an earlier caller passed another.
    pub fn lend(&mut self, texture: GlobalId, compares: bool, sampler: GlobalId) -> bool {
        *self.lent.entry((texture, compares)).or_insert(sampler) == sampler
    }

    pub fn finish(&mut self, program: &mut Program) {
        let uses = UsedGlobals::of(program);
        let mut merged = HashMap::new();
        for (&texture, pairs) in &mut self.textures {
            for pair in pairs.iter_mut().filter(|pair| pair.through == Through::Parameter) {
                if let Some(&sampler) = self.lent.get(&(texture, pair.compares)) {
                    pair.through = Through::Sampler(sampler);
                }
            }
            pairs.retain(|pair| uses.all.contains(&pair.id));
            pairs.sort_by_cached_key(|pair| precedence(program, texture, pair));
            let mut kept: Vec<Pair> = Vec::new();
            for &pair in &*pairs {
                let can_serve = |other: &&Pair| match pair.through {
                    Through::Sampler(_) => {
                        other.through == pair.through && other.compares == pair.compares
                    }
                    Through::Nothing if !uses.beyond_size.contains(&pair.id) => true,
                    Through::Parameter | Through::Nothing => other.compares == pair.compares,
                };
                let id = match kept.iter().find(can_serve) {
                    Some(other) => other.id,
                    None => {
                        let id = if kept.is_empty() { texture } else { pair.id };
                        kept.push(Pair { id, ..pair });
                        declare(program, texture, Pair { id, ..pair });
                        id
                    }
                };
                merged.insert(pair.id, id);
            }
        }
        if !merged.is_empty() {
            program.each_code_mut(&mut |code| {
                ir::each_expr_mut(&mut code.body, &mut |node| {
                    if let Expr::Global(id) = node {
                        *id = merged.get(id).copied().unwrap_or(*id);
                    }
                })
            });
        }
    }
}

fn combined(ty: &Type, compares: bool) -> Type {
    let Type::Opaque(opaque) = ty else { return ty.clone() };
    Type::Opaque(opaque.texture().map_or(*opaque, |texture| Opaque::Combined { texture, compares }))
}

/// Ranks a texture's uniforms, of which the lowest keeps the texture's name. That is the one whose
/// sampler is named after the texture, as engines name a texture's own sampler, or else the one
/// whose sampler is declared first.
fn precedence(program: &Program, texture: GlobalId, pair: &Pair) -> (u8, Option<usize>, String) {
    let sampler = match pair.through {
        Through::Sampler(sampler) => sampler,
        Through::Parameter => return (2, None, String::new()),
        Through::Nothing => return (3, None, String::new()),
    };
    let name = &program.module[sampler].name;
    let rest = name.replacen(&program.module[texture].name, "", 1);
    let is_own = rest.trim_matches('_').eq_ignore_ascii_case("sampler") && rest != *name;
    (u8::from(!is_own), program.item_of(sampler), name.clone())
}

fn declare(program: &mut Program, texture: GlobalId, Pair { id, through, compares }: Pair) {
    let suffix = match through {
        Through::Sampler(sampler) => {
            program.host.samplers.insert(id, sampler);
            program.module[sampler].name.trim_start_matches('_').to_owned()
        }
        _ if compares => "compared".to_owned(),
        _ => "texels".to_owned(),
    };
    let global = &mut program.module[id];
    global.ty = combined(&global.ty, compares);
    if id != texture {
        global.name = format!("{}_{suffix}", global.name);
    }
}

/// The globals that the translated functions use.
#[derive(Default)]
struct UsedGlobals {
    all: HashSet<GlobalId>,
    beyond_size: HashSet<GlobalId>,
}

impl UsedGlobals {
    fn of(program: &Program) -> UsedGlobals {
        let mut uses = UsedGlobals::default();
        for (_, function) in program.module.functions.iter() {
            ir::each_expr(&function.body, &mut |node| {
                let is_size = matches!(node, Expr::Texture(read) if read.op == TextureOp::Size);
                for operand in node.children() {
                    if let Expr::Global(id) = *operand {
                        uses.all.insert(id);
                        uses.beyond_size.extend((!is_size).then_some(id));
                    }
                }
            });
        }
        uses
    }
}
