//! Reads and writes a part of memory in the form in which WGSL holds it.

use ir::{Block, Builtin, Expr, Function, GlobalId, Program, Stmt, Type};
use model::Scalar;
use passes::layout::structured;
use passes::memory::{from_word, to_word};

use super::held::HeldForm;

/// One step of a path into a declared type.
#[derive(Clone, Debug)]
pub enum PathStep {
    Index(Expr),
    Member(usize),
    /// A swizzle of several components ends its path.
    Lanes(Vec<u8>),
}

impl PathStep {
    /// The steps of a path, from its root.
    pub fn all(path: Expr) -> Vec<PathStep> {
        let (base, step) = match path {
            Expr::Index(base, index) => (base, PathStep::Index(*index)),
            Expr::Member(base, index) => (base, PathStep::Member(index)),
            Expr::Swizzle(base, lanes) => (base, PathStep::Lanes(lanes.to_vec())),
            _ => return Vec::new(),
        };
        let mut steps = PathStep::all(*base);
        steps.push(step);
        steps
    }

    pub fn apply(&self, base: Expr) -> Expr {
        match self {
            PathStep::Index(index) => base.at(index.clone()),
            PathStep::Member(index) => base.member(*index),
            PathStep::Lanes(lanes) => base.swizzled(lanes.clone()),
        }
    }

    /// The same step into a vector that is held as an array.
    fn as_index(&self) -> PathStep {
        match self {
            PathStep::Lanes(lanes) => PathStep::Index(Expr::int(lanes[0].into())),
            other => other.clone(),
        }
    }
}

/// A place in memory that one expression can read or write.
pub struct Location {
    pub path: Expr,
    /// The kind of scalar that is there, unless the place has its declared type and is no atomic.
    pub word: Option<Scalar>,
    pub is_atomic: bool,
}

impl Location {
    /// A place that has its declared type, and is no atomic.
    pub fn plain(path: Expr) -> Location {
        Location { path, word: None, is_atomic: false }
    }

    /// A value of the declared kind, as the place holds it.
    pub fn encode(&self, value: Expr, declared: &Type) -> Expr {
        match (self.word, declared.scalar()) {
            (Some(word), Some(own)) if word != own => to_word(value, own),
            _ => value,
        }
    }

    pub fn decode(&self, value: Expr, declared: &Type) -> Expr {
        match (self.word, declared.scalar()) {
            (Some(word), Some(own)) if word != own => from_word(value, own),
            _ => value,
        }
    }

    pub fn read(&self) -> Expr {
        match self.is_atomic {
            true => Expr::Builtin(Builtin::AtomicLoad, vec![self.path.clone()]),
            false => self.path.clone(),
        }
    }

    pub fn write(self, value: Expr) -> Stmt {
        match self.is_atomic {
            true => Stmt::Evaluate(Expr::Builtin(Builtin::AtomicStore, vec![self.path, value])),
            false => Stmt::Assign(self.path, None, value),
        }
    }
}

/// A buffer or a `groupshared` variable.
pub struct Paths<'p, 's> {
    pub program: &'p Program<'s>,
    pub global: GlobalId,
    pub held: &'p HeldForm,
}

impl Paths<'_, '_> {
    /// The place that the steps lead to. None where that has to be read and written in parts.
    pub fn locate(&self, steps: &[PathStep]) -> Option<Location> {
        let (mut path, mut held, mut steps) = (Expr::Global(self.global), self.held, steps.iter());
        while let Some(step) = steps.next() {
            (path, held) = match (held, step) {
                (_, PathStep::Lanes(lanes)) if lanes.len() > 1 => return None,
                (HeldForm::Array(inner), _) => (step.as_index().apply(path), &**inner),
                (HeldForm::Turned(inner), _) => {
                    let next = steps
                        .next()
                        .filter(|it| !matches!(it, PathStep::Lanes(all) if all.len() > 1));
                    (step.apply(next?.as_index().apply(path)), &**inner)
                }
                (HeldForm::Struct(members), PathStep::Member(index)) => {
                    (step.apply(path), &members[*index])
                }
                _ => (step.apply(path), held),
            };
        }
        match *held {
            HeldForm::Plain => Some(Location::plain(path)),
            HeldForm::Word { kind, is_atomic } => {
                Some(Location { path, word: Some(kind), is_atomic })
            }
            HeldForm::Array(_) | HeldForm::Turned(_) | HeldForm::Struct(_) => None,
        }
    }

    /// The value of type `ty` at the steps. None where an array in it has to be copied by a loop.
    pub fn read(&self, steps: &[PathStep], ty: &Type) -> Option<Expr> {
        if let Some(stored) = self.locate(steps) {
            return Some(stored.decode(stored.read(), ty));
        }
        let parts = self.parts(steps, ty)?.into_iter();
        let parts = parts.map(|PathPart { steps, ty, .. }| self.read(&steps, &ty));
        Some(Expr::Construct(ty.clone(), parts.collect::<Option<_>>()?))
    }

    /// The statements that copy between the steps and `own`, a path into a local of `code`.
    pub fn copy(
        &self,
        code: &mut Function,
        steps: &[PathStep],
        own: Expr,
        is_store: bool,
    ) -> Block {
        let ty = self.program.module.typing(&code.locals).of(&own);
        match (is_store, self.locate(steps)) {
            (true, Some(stored)) => {
                let value = stored.encode(own, &ty);
                return vec![stored.write(value)];
            }
            (false, _) if let Some(value) = self.read(steps, &ty) => {
                return vec![Stmt::Assign(own, None, value)];
            }
            _ => {}
        }
        if let Some(parts) = self.parts(steps, &ty) {
            let copy = |part: PathPart| {
                self.copy(code, &part.steps, part.own.apply(own.clone()), is_store)
            };
            return parts.into_iter().flat_map(copy).collect();
        }
        let counter = code.add_local("k", Type::INT);
        let step = PathStep::Index(Expr::Local(counter));
        let inner = [steps, std::slice::from_ref(&step)].concat();
        let body = self.copy(code, &inner, step.apply(own), is_store);
        vec![self.program.counting_loop(counter, &structured::length(&ty), body)]
    }

    /// Splits the value at the steps into its parts. Returns None for an array.
    fn parts(&self, steps: &[PathStep], ty: &Type) -> Option<Vec<PathPart>> {
        let lane = |lane: u8| PathStep::Lanes(vec![lane]);
        let further = |own: PathStep, ty| {
            let steps = [steps, std::slice::from_ref(&own)].concat();
            PathPart { steps, own, ty }
        };
        Some(match (ty, steps) {
            (&Type::Struct(id), _) => (self.program.module[id].members.iter().enumerate())
                .map(|(index, member)| further(PathStep::Member(index), member.ty.clone()))
                .collect(),
            (&Type::Vector(kind, _), [vector @ .., PathStep::Lanes(lanes)]) => {
                let component = |(position, &chosen)| {
                    let steps = [vector, &[lane(chosen)]].concat();
                    PathPart { steps, own: lane(position), ty: Type::Scalar(kind) }
                };
                (0..).zip(lanes).map(component).collect()
            }
            (&Type::Vector(kind, width), _) => {
                (0..width).map(|index| further(lane(index), Type::Scalar(kind))).collect()
            }
            (&Type::Matrix { rows, columns }, _) => {
                let line = Type::Vector(Scalar::Float, columns);
                let vector = |index| further(PathStep::Index(Expr::int(index)), line.clone());
                (0..rows.into()).map(vector).collect()
            }
            _ => return None,
        })
    }
}

/// A member, a component or a matrix's vector.
struct PathPart {
    /// `steps` lead to the part in memory, and `own` is the step to it within a value.
    steps: Vec<PathStep>,
    own: PathStep,
    ty: Type,
}
