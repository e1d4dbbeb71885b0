//! Where the textures and samplers are in a type.

use std::collections::HashMap;

use ir::{Member, Module, Obstacle, StructId, Type};

/// The members of each struct, as they were before any was taken out.
#[derive(Default)]
pub struct Shapes {
    structs: HashMap<StructId, Vec<Member>>,
}

/// A texture or a sampler within a value.
pub struct Leaf {
    /// The index of each member that leads to the leaf.
    pub path: Vec<usize>,
    /// The members that lead to the leaf, as HLSL writes them: `layer.image`.
    pub members: String,
    /// What the leaf's name adds to the value's. Empty where the leaf takes the value's place.
    pub suffix: String,
    pub ty: Type,
}

impl Shapes {
    pub fn new(module: &Module) -> Shapes {
        let structs = module.structs.iter().map(|(id, declared)| (id, declared.members.clone()));
        Shapes { structs: structs.collect() }
    }

    fn members(&self, ty: &Type) -> &[Member] {
        match ty {
            Type::Struct(id) => self.structs.get(id).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// Whether the type is, or contains, a texture or a sampler.
    pub fn holds(&self, ty: &Type) -> bool {
        let ty = ty.innermost();
        matches!(ty, Type::Opaque(_))
            || self.members(ty).iter().any(|member| self.holds(&member.ty))
    }

    /// Whether the type holds textures or samplers, and nothing else.
    pub fn is_hollow(&self, ty: &Type) -> bool {
        let members = self.members(ty);
        matches!(ty, Type::Opaque(_))
            || !members.is_empty() && members.iter().all(|member| self.is_hollow(&member.ty))
    }

    /// A member's index once the members that hold only textures and samplers are gone.
    pub fn new_index(&self, ty: &Type, index: usize) -> usize {
        self.members(ty)[..index].iter().filter(|member| !self.is_hollow(&member.ty)).count()
    }

    pub fn leaves(&self, ty: &Type) -> Result<Vec<Leaf>, Obstacle> {
        let mut leaves = self.find_leaves(ty)?;
        let is_texture =
            |leaf: &Leaf| matches!(leaf.ty, Type::Opaque(opaque) if opaque.texture().is_some());
        match &mut leaves[..] {
            _ if !self.is_hollow(ty) => {}
            [only] => only.suffix.clear(),
            [texture, sampler] | [sampler, texture]
                if is_texture(texture) && !is_texture(sampler) =>
            {
                texture.suffix.clear();
                sampler.suffix = "_sampler".to_owned();
            }
            _ => {}
        }
        Ok(leaves)
    }

    fn find_leaves(&self, ty: &Type) -> Result<Vec<Leaf>, Obstacle> {
        let mut leaves = Vec::new();
        match ty {
            Type::Opaque(_) => {
                let (path, members, suffix) = Default::default();
                leaves.push(Leaf { path, members, suffix, ty: ty.clone() });
            }
            Type::Array(..) if self.holds(ty) => {
                let message = "it has an array of textures or samplers";
                let help = "declare each one by itself, or use a `Texture2DArray`";
                return Err(Obstacle::new(message).with_help(help));
            }
            _ => {}
        }
        for (index, member) in self.members(ty).iter().enumerate() {
            for mut leaf in self.leaves(&member.ty)? {
                leaf.path.insert(0, index);
                if let Some(name) = &member.source_name {
                    leaf.members =
                        format!("{name}.{}", leaf.members).trim_end_matches('.').to_owned();
                }
                leaf.suffix = format!("_{}{}", member.name, leaf.suffix);
                leaves.push(leaf);
            }
        }
        Ok(leaves)
    }
}
