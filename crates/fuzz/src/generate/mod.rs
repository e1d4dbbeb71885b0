//! A sample's declarations, and what the other generators share.
//!
//! All leave out the forms for which the DXIL itself is wrong, which `docs/contributing/dxc-faults.md` lists.

mod conversions;
mod edges;
mod expressions;
mod kernel;
mod places;
mod resources;
mod statements;

use std::rc::Rc;

use fastrand::Rng;
use model::Direction;

use crate::text::{Node, NodeRole, Scrap, pieces};
use crate::types::{Extent, Numeric, Record, Scalar, Type};
use crate::{NUMBER, Sample};

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    /// The struct of which the function is a method, if any.
    owner: Option<Type>,
    result: Type,
    parameters: Vec<(Direction, Type)>,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    nodes: usize,
    names: usize,
    /// Most values of a sample have one of these types, so that its variables and functions get used.
    favourites: Vec<Type>,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// The expression being made must be free of side effects.
    is_pure: bool,
    /// The expression being made is a global's initialiser. dxc crashes as it folds many of those for the DXIL.
    is_global: bool,
}

impl Sample {
    pub fn new(seed: u64) -> Sample {
        sample(seed, Generator::declarations)
    }

    /// Makes one kernel, whose name starts with [`KERNEL`](crate::KERNEL). It counts as the sample's only function.
    pub fn kernel(seed: u64) -> Sample {
        Sample { functions: 1, ..sample(seed, Generator::kernel_with_memory) }
    }
}

fn sample(seed: u64, declare: fn(&mut Generator) -> Vec<Scrap>) -> Sample {
    let mut generator = Generator { rng: Rng::with_seed(seed), ..Generator::default() };
    let declarations = declare(&mut generator);
    let root = generator.node(NodeRole::Fixed, declarations);
    Sample { root, functions: generator.functions.len() }
}

impl Generator {
    fn declarations(&mut self) -> Vec<Scrap> {
        let mut declarations = self.types(30);
        for _ in 0..self.rng.usize(0..3) {
            let global = if self.percent(35) { self.value_macro() } else { self.static_variable() };
            declarations.push(global.into());
        }
        if self.percent(25) {
            declarations.push(self.uniform().into());
        }
        for size in [2, 3, 6].into_iter().skip(self.rng.usize(0..3)) {
            declarations.push(self.function(None, size).into());
        }
        declarations
    }

    /// Chooses the favourite types, and declares the structs among them. `chance` is the percentage for one more
    /// struct.
    fn types(&mut self, chance: u32) -> Vec<Scrap> {
        let mut declarations = Vec::new();
        for _ in 0..3 {
            let favourite = self.fresh_numeric().into();
            self.favourites.push(favourite);
        }
        while self.percent(chance) && self.favourites.len() < 5 {
            declarations.push(self.record().into());
        }
        if self.percent(30) {
            let array = self.array();
            self.favourites.push(array);
        }
        declarations
    }

    fn record(&mut self) -> Node {
        let name = self.global_name("S");
        let members: Vec<Type> = (0..self.rng.usize(1..4)).map(|_| self.any_type()).collect();
        let mut text = pieces![format!("struct {name} {{\n")];
        let outer = self.variables.len();
        for (index, ty) in members.iter().enumerate() {
            let name = format!("m{index}");
            text.push(format!("{};\n", ty.declare(&name)).into());
            self.variables.push(Variable { name, ty: ty.clone(), is_writable: true });
        }
        let ty = Type::Struct(Rc::new(Record { name: name.clone(), members }));
        if self.percent(40) {
            text.push(self.function(Some(ty.clone()), 2).into());
        }
        self.variables.truncate(outer);
        self.favourites.push(ty);
        text.push("};\n".into());
        self.declaration(&name, text)
    }

    fn value_macro(&mut self) -> Node {
        let (name, ty) = (self.global_name("K"), Numeric::single(self.scalar()));
        let value = match self.percent(50) || ty.scalar == Scalar::Bool {
            true => self.literal(ty.scalar),
            false => format!("{} * {}", self.literal(ty.scalar), self.small_literal(ty.scalar)),
        };
        let mut text = format!("#define {name} ({value})\n");
        if self.percent(50) {
            text = format!("#ifndef {name}\n{text}#endif\n");
        }
        self.variables.push(Variable { name: name.clone(), ty: ty.into(), is_writable: false });
        self.declaration(&name, pieces![text])
    }

    fn static_variable(&mut self) -> Node {
        let (name, ty, is_writable) = (self.global_name("g"), self.any_type(), self.percent(60));
        // With the others in scope, an initialiser could have side effects.
        let hidden = (std::mem::take(&mut self.variables), std::mem::take(&mut self.functions));
        self.is_global = true;
        let value = self.initialiser(&ty, 1);
        self.is_global = false;
        (self.variables, self.functions) = hidden;
        let qualifier = if is_writable { "static" } else { "static const" };
        let text = pieces![format!("{qualifier} {} = ", ty.declare(&name)), value, ";\n"];
        self.variables.push(Variable { name: name.clone(), ty, is_writable });
        self.declaration(&name, text)
    }

    fn function(&mut self, owner: Option<Type>, statements: usize) -> Node {
        let name = self.global_name("f");
        let result = match self.any_type() {
            Type::Array(..) => self.numeric().into(),
            other => other,
        };
        let outer = self.variables.len();
        let (mut parameters, mut heads, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.rng.usize(1..4) {
            let direction = match self.rng.usize(0..10) {
                0 if !parameters.is_empty() => Direction::Out,
                1..=3 => Direction::InOut,
                _ => Direction::In,
            };
            let variable =
                Variable { name: self.name("p"), ty: self.any_type(), is_writable: true };
            heads.push(format!("{}{}", direction.prefix(), self.declare(&variable)));
            parameters.push((direction, variable.ty.clone()));
            if direction == Direction::Out { &mut outputs } else { &mut self.variables }
                .push(variable);
        }
        let mut text = pieces![format!("{}({}) {{\n", result.declare(&name), heads.join(", "))];
        // An output is written before anything can read it or return.
        for output in outputs {
            text.extend(self.first_store(&output));
            self.variables.push(output);
        }
        text.extend(self.body(&result, statements, outer));
        text.push("}\n".into());
        self.variables.truncate(outer);
        self.functions.push(Function { name: name.clone(), owner, result, parameters });
        self.declaration(&name, text)
    }

    /// Makes the statement that gives a whole variable a value.
    fn first_store(&mut self, variable: &Variable) -> Vec<Scrap> {
        pieces![format!("{} = ", variable.name), self.expression(&variable.ty, 1), ";\n"]
    }

    /// Declares a variable, now and then as `half`. Without 16-bit types that is another name for `float`.
    fn declare(&mut self, variable: &Variable) -> String {
        let text = variable.ty.declare(&variable.name);
        let may_differ = matches!(variable.ty, Type::Numeric(_));
        if may_differ && self.percent(10) { text.replacen("float", "half", 1) } else { text }
    }

    fn any_type(&mut self) -> Type {
        match self.rng.usize(0..20) {
            0..=13 => self.favourites[self.rng.usize(..self.favourites.len())].clone(),
            14 => self.array(),
            _ => self.fresh_numeric().into(),
        }
    }

    fn array(&mut self) -> Type {
        loop {
            let mut array = Type::Array(Box::new(self.any_type()), self.rng.usize(1..4));
            if self.percent(15) {
                array = Type::Array(Box::new(array), 2);
            }
            // Larger ones add nothing but time, and nest deeper than WebGL allows.
            if array.scalars().len() <= 16 && nesting(&array) <= 3 {
                return array;
            }
        }
    }

    fn numeric(&mut self) -> Numeric {
        match self.any_type() {
            Type::Numeric(numeric) => numeric,
            _ => self.fresh_numeric(),
        }
    }

    fn fresh_numeric(&mut self) -> Numeric {
        let shape = match self.rng.usize(0..40) {
            0..=11 => Extent::Scalar,
            12 => Extent::Vector(1),
            13..=31 => Extent::Vector(self.rng.usize(2..5)),
            32..=37 => Extent::Matrix { rows: self.rng.usize(2..4), columns: self.rng.usize(2..4) },
            _ => Extent::Matrix { rows: self.rng.usize(1..5), columns: self.rng.usize(1..5) },
        };
        Numeric { scalar: self.scalar(), shape }
    }

    fn scalar(&mut self) -> Scalar {
        use Scalar::{Bool, Float, Int, Uint};
        self.pick(&[Float, Float, Float, Float, Int, Int, Uint, Bool])
    }

    fn integer(&mut self) -> Numeric {
        Numeric::single(self.pick(&[Scalar::Int, Scalar::Uint]))
    }

    fn without_side_effects<T>(&mut self, make: impl FnOnce(&mut Generator) -> T) -> T {
        let was_pure = std::mem::replace(&mut self.is_pure, true);
        let made = make(self);
        self.is_pure = was_pure;
        made
    }

    fn percent(&mut self, chance: u32) -> bool {
        self.rng.u32(0..100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn global_name(&mut self, stem: &str) -> String {
        format!("{}{NUMBER}", self.name(stem))
    }

    fn node(&mut self, role: NodeRole, pieces: Vec<Scrap>) -> Node {
        self.nodes += 1;
        Node { id: self.nodes, role, pieces }
    }

    fn declaration(&mut self, name: &str, pieces: Vec<Scrap>) -> Node {
        self.node(NodeRole::Declaration(name.trim_end_matches(NUMBER).to_owned()), pieces)
    }
}

fn nesting(ty: &Type) -> usize {
    ty.parts().into_iter().map(|part| nesting(part) + 1).max().unwrap_or(0)
}

/// Returns the items with `, ` between them, inside the two texts.
fn list(open: &str, items: impl IntoIterator<Item = Node>, close: &str) -> Vec<Scrap> {
    let separated = items.into_iter().flat_map(|item| [", ".into(), item.into()]).skip(1);
    [pieces![open], separated.collect(), pieces![close]].concat()
}
