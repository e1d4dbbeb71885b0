//! The code through which a pipeline calls a vertex or pixel function.

use model::program::{Conventions, Stage};
use model::semantic::{Interpolation, Semantic};

use crate::{Function, FunctionId, LocalId, Type};

/// An entry point is made once all names are final, and stands outside the module, since nothing calls it.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub stage: Stage,
    pub conventions: Conventions,
    /// The author's function.
    pub callee: FunctionId,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// Whether the callee may read the y of its pixel's position.
    pub reads_position_y: bool,
    /// Gathers the callee's arguments from the inputs, calls it, and assigns the outputs. This code has
    /// no parameters and no result: each port is a local that nothing declares.
    pub code: Function,
    /// Free names for a struct of the outputs, and for a variable of that struct.
    pub output_struct: String,
    pub output_variable: String,
}

/// One scalar or vector that enters or leaves a stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub role: PortRole,
    pub semantic: Semantic,
    /// A name that differs from every other that the entry point can see.
    pub name: String,
    /// Only [`PortRole::IsFrontFace`] is a `bool`.
    pub ty: Type,
    pub local: LocalId,
}

/// What a port carries. Each value has Direct3D's meaning, which a target works out from its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortRole {
    Attribute(u32),
    Varying(u32, Interpolation),
    Target(u32),
    /// The clip position that a vertex function gives, or the pixel's that a pixel function takes.
    Position,
    PointSize,
    VertexId,
    InstanceId,
    IsFrontFace,
    Depth,
    SampleIndex,
    Coverage,
}

impl EntryPoint {
    /// The code, with each port's local named as the target spells the port. An input may be
    /// spelled as any operand, such as `uint(gl_VertexID)`.
    pub fn spelled(
        &self,
        input: impl Fn(&Port) -> String,
        output: impl Fn(&Port) -> String,
    ) -> Function {
        let mut code = self.code.clone();
        self.inputs.iter().for_each(|port| code.locals[port.local].name = input(port));
        self.outputs.iter().for_each(|port| code.locals[port.local].name = output(port));
        code
    }
}

/// How a language that has one shader a file lays out a program's stage.
pub trait StageFiles {
    /// The lines that come first in the file, above any comment.
    fn version(&self) -> &'static str;

    /// What comes before the first declaration.
    fn preamble(&self) -> &'static str;

    /// Changes a function so that it keeps HLSL's meaning under these conventions, as by negating `ddy`.
    fn adapt(&self, function: &mut Function, conventions: Conventions);

    /// The uniform that the entry point declares for the height of the render target, if it needs one.
    fn target_height(&self, entry: &EntryPoint) -> Option<&'static str>;
}
