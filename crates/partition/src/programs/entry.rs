//! Writes the code that passes a stage's inputs to the author's function, and its results on.

use std::collections::{HashMap, HashSet};

use ir::{
    BinaryOp, Builtin, EntryPoint, Expr, Function, Literal, LocalId, NameKind, Port, PortRole,
    Program, Stmt, Target, Type,
};
use model::Scalar;
use model::program::{Conventions, Stage};
use model::semantic::Semantic;
use names::spelling::claim;

use super::linking::{Register, Varying, Wire, Wired};
use super::reads;
use super::signature::{StageValue, result_local};

/// The names of a build, and those that its entry points add.
#[derive(Clone)]
pub struct Claims<'n> {
    pub target: &'n dyn Target,
    pub taken: HashSet<String>,
}

impl Claims<'_> {
    pub fn claim(&mut self, wanted: &str) -> String {
        claim(&self.target.legal(wanted, NameKind::Global), &mut self.taken)
    }
}

/// A varying with the location and the name that both stages give it.
pub struct VaryingSlot {
    pub varying: Varying,
    pub location: u32,
    pub name: String,
}

pub struct EntryRequest<'r> {
    pub name: String,
    pub stage: Stage,
    pub conventions: Conventions,
    pub wired: &'r Wired,
    pub slots: &'r [VaryingSlot],
}

pub fn write(program: &Program, names: &mut Claims, request: EntryRequest) -> EntryPoint {
    let EntryRequest { name, stage, conventions, wired, slots } = request;
    let output_struct = names.claim(&format!("{name}_Output"));
    let mut names = names.clone();
    let reads_y = |(register, wire): &(Register, Wire)| {
        matches!(wire, Wire::Fixed(PortRole::Position, _))
            && reads::components(&program.module, wired.function, &register.value.place) & 0b10 != 0
    };
    let entry = EntryPoint {
        stage,
        conventions,
        callee: wired.function,
        inputs: Vec::new(),
        outputs: Vec::new(),
        reads_position_y: wired.inputs.iter().any(reads_y),
        code: Function::new(&name, Type::Void),
        output_struct,
        output_variable: names.claim("output"),
    };
    let mut writer = EntryWriter { program, names, slots, wired, entry, variables: HashMap::new() };
    let arguments = writer.arguments();
    writer.call(arguments);
    // Pixels are discarded after the call, so that the callee's derivatives still have their neighbours.
    wired.clips.iter().for_each(|clip| writer.clip(clip));
    writer.entry
}

struct EntryWriter<'w> {
    program: &'w Program<'w>,
    names: Claims<'w>,
    slots: &'w [VaryingSlot],
    wired: &'w Wired,
    entry: EntryPoint,
    /// The entry point's variable for each of the callee's parameters, and for its result.
    variables: HashMap<LocalId, LocalId>,
}

impl EntryWriter<'_> {
    fn arguments(&mut self) -> Vec<Expr> {
        let (callee, wired) = (&self.program.module[self.wired.function], self.wired);
        let mut arguments = Vec::new();
        for parameter in &callee.parameters {
            let whole = Expr::Local(parameter.local);
            let mut values = Vec::new();
            for rows in wired.inputs.chunk_by(|a, b| a.0.value.place == b.0.value.place) {
                let value = &rows[0].0.value;
                if *value.place.root() == whole {
                    values.push((&value.place, self.read(value, rows)));
                }
            }
            let given = values.pop_if(|(place, _)| **place == whole).map(|(_, value)| value);
            let own = &callee.locals[parameter.local];
            arguments.push(match given {
                Some(value) if !parameter.direction.writes() => value,
                first => self.declare(parameter.local, &own.name, &own.ty, first),
            });
            for (place, value) in values {
                self.entry.code.body.push(Stmt::Assign(self.rooted(place), None, value));
            }
        }
        arguments
    }

    fn call(&mut self, arguments: Vec<Expr>) {
        let (id, wired) = (self.wired.function, self.wired);
        let (call, result) = (Expr::Call(id, arguments), result_local(self.program, id));
        match (&self.program.module[id].result, &wired.outputs[..]) {
            (Type::Void, _) => self.entry.code.body.push(Stmt::Evaluate(call)),
            (_, [(register, wire)]) if register.value.place == Expr::Local(result) => {
                return self.output(register, wire, call);
            }
            (ty, _) => drop(self.declare(result, "result", ty, Some(call))),
        }
        for (register, wire) in &wired.outputs {
            self.output(register, wire, self.rooted(&register.value.place));
        }
    }

    fn declare(&mut self, callees: LocalId, name: &str, ty: &Type, first: Option<Expr>) -> Expr {
        let local = self.entry.code.add_local(&self.names.claim(name), ty.clone());
        self.variables.insert(callees, local);
        self.entry.code.body.push(Stmt::Declare(local, first));
        Expr::Local(local)
    }

    /// Turns a place in the callee's parameters or result into that place in the entry point's variable.
    fn rooted(&self, place: &Expr) -> Expr {
        let mut place = place.clone();
        if let Expr::Local(local) = place.root_mut() {
            *local = self.variables[local];
        }
        place
    }

    fn read(&mut self, value: &StageValue, rows: &[(Register, Wire)]) -> Expr {
        let wanted = value.register_type();
        let mut vectors = Vec::new();
        for (register, wire) in rows {
            let (given, ty) = self.input(register.semantic(), wire);
            vectors.push(match wanted.scalar() {
                Some(scalar) if ty == Type::BOOL && scalar != Scalar::Bool => {
                    let [back, front] = facing(register.semantic(), scalar).map(Expr::Literal);
                    let chosen = Expr::Builtin(Builtin::Select, vec![back, front, given]);
                    fitted(chosen, &Type::Scalar(scalar), &wanted)
                }
                _ => fitted(given, &ty, &wanted),
            });
        }
        match value.ty {
            Type::Matrix { rows, columns } if value.is_transposed => {
                Expr::Construct(Type::Matrix { rows: columns, columns: rows }, vectors).transposed()
            }
            Type::Matrix { .. } => Expr::Construct(value.ty.clone(), vectors),
            _ => vectors.remove(0),
        }
    }

    fn input(&mut self, semantic: &Semantic, wire: &Wire) -> (Expr, Type) {
        let (role, ty) = self.role(wire);
        let known = self.entry.inputs.iter().find(|port| port.role == role).map(|port| port.local);
        let local = known.unwrap_or_else(|| {
            let port = self.port(semantic, wire);
            self.entry.inputs.push(port.clone());
            port.local
        });
        (Expr::Local(local), ty)
    }

    /// Writes a register to its output port. `whole` is the value of which the register is a part.
    fn output(&mut self, register: &Register, wire: &Wire, whole: Expr) {
        let row = Expr::int(register.row as i32);
        let vector = match register.value.ty {
            Type::Matrix { .. } if register.value.is_transposed => whole.transposed().at(row),
            Type::Matrix { .. } => whole.at(row),
            _ => whole,
        };
        let port = self.port(register.semantic(), wire);
        let value = fitted(vector, &register.value.register_type(), &port.ty);
        self.entry.code.body.push(Stmt::Assign(Expr::Local(port.local), None, value));
        self.entry.outputs.push(port);
    }

    /// Discards where a clip distance is negative, since both targets make real clip distances optional.
    fn clip(&mut self, clip: &Varying) {
        let (distances, ty) = self.input(&clip.semantic, &Wire::Varying(clip.clone()));
        let zero = self.program.module.zero(&ty).expect("it is a scalar or a vector");
        let mut is_outside = Expr::binary(BinaryOp::Less, distances, zero);
        if matches!(ty, Type::Vector(..)) {
            is_outside = Expr::Builtin(Builtin::Any, vec![is_outside]);
        }
        self.entry.code.body.push(Stmt::If(is_outside, vec![Stmt::Discard], Vec::new()));
    }

    fn slot(&self, varying: &Varying) -> &VaryingSlot {
        self.slots.iter().find(|slot| slot.varying == *varying).expect("each varying has a slot")
    }

    fn role(&self, wire: &Wire) -> (PortRole, Type) {
        match wire {
            Wire::Fixed(role, ty) => (*role, ty.clone()),
            Wire::Varying(varying) => (
                PortRole::Varying(self.slot(varying).location, varying.interpolation),
                varying.ty.clone(),
            ),
        }
    }

    fn port(&mut self, semantic: &Semantic, wire: &Wire) -> Port {
        let (role, ty) = self.role(wire);
        let name = match wire {
            Wire::Varying(varying) => self.slot(varying).name.clone(),
            Wire::Fixed(role, _) => self.names.claim(&match role {
                PortRole::Attribute(_) | PortRole::Varying(..) => format!("in_{semantic}"),
                PortRole::Target(index) => format!("out_TARGET{index}"),
                PortRole::Position => "sv_position".to_owned(),
                PortRole::PointSize => "point_size".to_owned(),
                PortRole::VertexId => "sv_vertex_id".to_owned(),
                PortRole::InstanceId => "sv_instance_id".to_owned(),
                PortRole::IsFrontFace => "sv_is_front_face".to_owned(),
                PortRole::Depth => "sv_depth".to_owned(),
                PortRole::SampleIndex => "sv_sample_index".to_owned(),
                PortRole::Coverage => "sv_coverage".to_owned(),
            }),
        };
        let local = self.entry.code.add_local(&name, ty.clone());
        Port { role, semantic: semantic.clone(), name, ty, local }
    }
}

/// The numbers that stand for a back face and for a front face.
fn facing(semantic: &Semantic, scalar: Scalar) -> [Literal; 2] {
    match (semantic.name == "VFACE", scalar) {
        (true, Scalar::Float) => [-1.0, 1.0].map(Literal::Float),
        (true, Scalar::Int) => [-1, 1].map(Literal::Int),
        (false, Scalar::Float) => [0.0, 1.0].map(Literal::Float),
        _ => [0, u32::MAX].map(|bits| Literal::from_bits(scalar, bits)),
    }
}

/// Converts a scalar or vector to another such type. Missing components are taken from (0, 0, 0, 1).
fn fitted(mut value: Expr, from: &Type, to: &Type) -> Expr {
    let (given, wanted) = (from.width().unwrap_or(1), to.width().unwrap_or(1));
    let scalar = to.scalar().unwrap_or(Scalar::Float);
    if wanted < given {
        value = value.swizzled(0..wanted);
    }
    if from.scalar() != Some(scalar) {
        value = value.converted(Type::with_width(scalar, given.min(wanted)));
    }
    if wanted <= given {
        return value;
    }
    let filler = |index| Expr::Literal(Literal::Int(i32::from(index == 3)).convert(scalar));
    Expr::Construct(to.clone(), [value].into_iter().chain((given..wanted).map(filler)).collect())
}
