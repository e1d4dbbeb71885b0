//! A kernel with its buffers and its `groupshared` memory. No two threads race: each writes only its own
//! elements, and reads its neighbours' only after a barrier.

use super::places::Use;
use super::{Generator, Variable};
use crate::KERNEL;
use crate::text::{Node, NodeRole, Scrap, pieces};
use crate::types::{Extent, Numeric, Scalar, Type};

/// Indices into a buffer that is only read. Some are out of range.
const ANY_INDEX: [&str; 6] = ["i", "i", "i / 2", "i + 3", "(int)i - 2", "0"];
/// The atomic operations that give the same result in any order of the threads.
const COMMUTING: [&str; 6] = ["Add", "Min", "Max", "And", "Or", "Xor"];

impl Generator {
    pub(super) fn kernel_with_memory(&mut self) -> Vec<Scrap> {
        let (mut globals, threads) = (self.types(85), self.pick(&[1, 3, 4, 8, 12]));
        if self.percent(25) {
            globals.push(self.uniform().into());
        }
        if self.percent(30) {
            globals.push(self.function(None, 1).into());
        }
        let index = Numeric::single(Scalar::Uint).into();
        self.variables.push(Variable { name: "i".to_owned(), ty: index, is_writable: false });

        let (ty, at) = (self.element(), self.pick(&ANY_INDEX));
        let name = self.memory(&mut globals, &format!("StructuredBuffer<{}>", ty.declare("")), "");
        self.variables.push(Variable { name: format!("{name}[{at}]"), ty, is_writable: false });
        if self.percent(30) {
            let ty = self.raw_element();
            let name = self.memory(&mut globals, "ByteAddressBuffer", "");
            // The DXIL copies a struct's `bool` as the word that it is, where we write 1 for true.
            if !ty.scalars().contains(&Scalar::Bool) {
                let name = format!("{name}.Load<{}>(4 * i)", ty.declare(""));
                self.variables.push(Variable { name, ty, is_writable: false });
            }
        }
        let ty = self.element();
        let name =
            self.memory(&mut globals, &format!("RWStructuredBuffer<{}>", ty.declare("")), "");
        let own = Variable { name: format!("{name}[i]"), ty, is_writable: true };
        self.variables.push(own.clone());

        let mut body = pieces!["uint i = id.x;\n"];
        if self.percent(50) {
            let ty = self.element();
            let declared = format!("groupshared {}", ty.declare(""));
            let name = self.memory(&mut globals, &declared, &format!("[{threads}]"));
            let shared = Variable { name: format!("{name}[lane]"), ty, is_writable: true };
            body.extend(self.first_store(&shared));
            let at = self.variables.len();
            self.variables.push(shared.clone());
            body.extend(self.phase(&mut globals, &shared));
            body.push("GroupMemoryBarrierWithGroupSync();\n".into());
            let name = format!("{name}[(lane + {}) % {threads}]", self.rng.usize(1..8));
            self.variables[at] = Variable { name, is_writable: false, ..shared };
        }
        if self.percent(20) {
            let early = pieces!["if (i % 3 == 1 && (", self.condition(1), ")) return;\n"];
            body.push(self.node(NodeRole::Statement, early).into());
        }
        body.extend(self.phase(&mut globals, &own));
        body.push(self.store_into(&own).into());

        let head = format!(
            "[numthreads({threads}, 1, 1)]\nvoid {}(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {{\n",
            self.global_name(KERNEL)
        );
        [globals, pieces![head], body, pieces!["}\n"]].concat()
    }

    /// Declares a global, and returns its name.
    fn memory(&mut self, globals: &mut Vec<Scrap>, ty: &str, dimensions: &str) -> String {
        let name = self.global_name("b");
        let text = pieces![format!("{ty} {name}{dimensions};\n")];
        globals.push(self.declaration(&name, text).into());
        name
    }

    /// Picks a type, mostly a struct. dxc makes invalid DXIL of a matrix of booleans in memory.
    fn element(&mut self) -> Type {
        let structs = self.favourites.iter().filter(|ty| matches!(ty, Type::Struct(_)));
        let ty = match self.rng.choice(Vec::from_iter(structs.cloned())) {
            Some(record) if self.percent(70) => record,
            _ => self.numeric().into(),
        };
        if ty.holds_boolean_matrix() { Numeric::single(Scalar::Bool).into() } else { ty }
    }

    /// Picks a type for a byte-address buffer. The DXIL loads a bare matrix in another order than it stores one.
    fn raw_element(&mut self) -> Type {
        match self.element() {
            Type::Numeric(numeric) if numeric.is_matrix() => Numeric::single(numeric.scalar).into(),
            other => other,
        }
    }

    /// Makes the statements between two barriers. The thread alone uses `own`.
    fn phase(&mut self, globals: &mut Vec<Scrap>, own: &Variable) -> Vec<Scrap> {
        let statement = |_| match self.rng.usize(0..10) {
            0..=3 => self.kernel_statement().into(),
            4..=5 => self.store_into(own).into(),
            6 => self.own_atomic(own).unwrap_or_else(|| self.store_into(own)).into(),
            _ => self.output(globals).into(),
        };
        (0..3).map(statement).collect()
    }

    /// Updates a part of the variable.
    fn store_into(&mut self, own: &Variable) -> Node {
        let all = std::mem::replace(&mut self.variables, vec![own.clone()]);
        let ty = self.writable_type().expect("the variable is writable");
        let place = self.place(&ty, Use::Write, 1).expect("it holds that type");
        self.variables = all;
        let text = pieces![place, " = ", self.expression(&ty, 2), ";\n"];
        self.node(NodeRole::Statement, text)
    }

    /// Makes an atomic on an integer inside the variable, whose result is used.
    fn own_atomic(&mut self, own: &Variable) -> Option<Node> {
        let (mut path, mut ty) = (own.name.clone(), &own.ty);
        let numeric = loop {
            let at = self.rng.usize(..ty.parts().len().max(1));
            match ty {
                Type::Numeric(numeric) => break *numeric,
                Type::Array(..) => path += &format!("[{at}]"),
                Type::Struct(_) => path += &format!(".m{at}"),
            }
            ty = ty.parts()[at];
        };
        match numeric.shape {
            _ if !numeric.is_integer() => return None,
            Extent::Scalar => {}
            Extent::Vector(width @ 2..) => path += self.pick(&[".x", ".y", ".z", ".w"][..width]),
            Extent::Vector(_) | Extent::Matrix { .. } => return None,
        }
        let (ty, before) = (Numeric::single(numeric.scalar), self.name("v"));
        let value = self.without_side_effects(|this| this.expression(&ty.into(), 1));
        let (operation, compared) = match self.rng.usize(..8) {
            0 => ("Exchange", ""),
            1 => ("CompareExchange", "1, "),
            other => (COMMUTING[other - 2], ""),
        };
        let call = format!("{ty} {before}; Interlocked{operation}({path}, {compared}({ty})");
        let node =
            self.declaration(&before, pieces![call, value.operand(), format!(", {before});\n")]);
        self.variables.push(Variable { name: before, ty: ty.into(), is_writable: false });
        Some(node)
    }

    /// Writes a value to a new resource of another kind.
    fn output(&mut self, globals: &mut Vec<Scrap>) -> Node {
        let scalar = self.pick(&[Scalar::Float, Scalar::Int, Scalar::Uint]);
        let texel = Numeric { scalar, shape: Extent::of_width(self.rng.usize(1..5)) };
        let operation = self.pick(&COMMUTING);
        let (ty, declared, opening, closing): (Type, _, _, _) = match self.rng.usize(0..6) {
            0 => {
                let ty = self.element();
                let declared = format!("AppendStructuredBuffer<{}>", ty.declare(""));
                (ty, declared, "@.Append(".to_owned(), ")")
            }
            1 => {
                let ty = self.raw_element();
                let opening =
                    format!("@.Store<{}>({} * i, ", ty.declare(""), 4 * ty.scalars().len());
                (ty, "RWByteAddressBuffer".to_owned(), opening, ")")
            }
            2 => (texel.into(), format!("RWBuffer<{texel}>"), "@[i] = ".to_owned(), ""),
            3 => {
                (texel.into(), format!("RWTexture2D<{texel}>"), "@[uint2(i, 0)] = ".to_owned(), "")
            }
            4 => {
                let ty = self.integer();
                let opening = format!("Interlocked{operation}(@[i * 7 % 5], ({ty})(");
                (ty.into(), format!("RWStructuredBuffer<{ty}>"), opening, "))")
            }
            _ => {
                let ty = self.integer();
                let opening = format!("@.Interlocked{operation}(i % 3 * 20, ({ty})(");
                (ty.into(), "RWByteAddressBuffer".to_owned(), opening, "))")
            }
        };
        let name = self.memory(globals, &declared, "");
        // dxc crashes where a method is given a struct from `groupshared` memory.
        let all = self.variables.clone();
        if matches!(ty, Type::Struct(_)) {
            self.variables.retain(|variable| !variable.name.contains("lane"));
        }
        let text = pieces![opening.replace('@', &name), self.expression(&ty, 2), closing, ";\n"];
        self.variables = all;
        self.node(NodeRole::Statement, text)
    }
}
