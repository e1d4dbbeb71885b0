//! Turns a kernel's parameters into the inputs that the pipeline gives a thread.
//!
//! Afterwards the kernel has no parameters, and its body starts with one declaration for each input
//! that it uses. The printer writes those between its brackets.

use ir::{Builtin, Expr, Function, FunctionId, Obstacle, Program, Stmt, Type};
use model::Scalar;
use model::semantic::Linkage;
use model::source::Kind;

pub fn run(program: &Program, id: FunctionId, kernel: &mut Function) -> Result<(), Obstacle> {
    let Some(declared) = program.declared(id).filter(|_| kernel.workgroup_size().is_some()) else {
        return Ok(());
    };
    if kernel.result != Type::Void {
        return Err(
            Obstacle::new("it is a kernel, but returns a value").with_help("make it `void`")
        );
    }
    let written = program.module.written_locals(&kernel.body);
    let mut inputs = Inputs { program, declarations: Vec::new() };
    let mut copies = Vec::new();
    for parameter in std::mem::take(&mut kernel.parameters) {
        let (own, source) =
            (kernel.locals[parameter.local].clone(), &declared.parameters[parameter.position]);
        let linkage = Some(&source.linkage).filter(|_| !parameter.direction.writes());
        match inputs.value(kernel, &own.name, &own.ty, linkage)? {
            // The parameter is the input itself.
            Expr::Local(input) if !written.contains(&parameter.local) => {
                kernel.locals[input].name = own.name;
                let (old, new) = (Expr::Local(parameter.local), Expr::Local(input));
                ir::replace_expr(&mut kernel.body, &old, &new);
            }
            _ if ir::mentions(&kernel.body, parameter.local) == 0 => {}
            value => copies.push(Stmt::Declare(parameter.local, Some(value))),
        }
    }
    for (builtin, name) in super::waves::LANE_INPUTS {
        if kernel.has_builtin(|used| used == builtin) {
            let input = Expr::Local(inputs.input(kernel, builtin, name));
            ir::replace_expr(&mut kernel.body, &Expr::Builtin(builtin, Vec::new()), &input);
        }
    }
    let after = kernel.body.iter().position(Stmt::is_workgroup_size).map_or(0, |size| size + 1);
    kernel.body.splice(after..after, copies);
    kernel.body.splice(0..0, inputs.declarations);
    settle_size(program, kernel)
}

struct Inputs<'i> {
    program: &'i Program<'i>,
    declarations: Vec<Stmt>,
}

impl Inputs<'_> {
    /// The local that holds an input. It is declared on first use, since WGSL allows each input once.
    fn input(&mut self, kernel: &mut Function, builtin: Builtin, name: &str) -> ir::LocalId {
        let value = Expr::Builtin(builtin, Vec::new());
        let declared = self.declarations.iter().find_map(|statement| match statement {
            Stmt::Declare(local, Some(own)) if *own == value => Some(*local),
            _ => None,
        });
        declared.unwrap_or_else(|| {
            let local = kernel.add_local(name, self.program.module.typing(&[]).of(&value));
            self.declarations.push(Stmt::Declare(local, Some(value)));
            local
        })
    }

    /// The value of a parameter or of a member of one.
    fn value(
        &mut self,
        kernel: &mut Function,
        name: &str,
        ty: &Type,
        linkage: Option<&Linkage>,
    ) -> Result<Expr, Obstacle> {
        let program = self.program;
        if let (&Type::Struct(id), Some(_)) = (ty, linkage)
            && let Some(Kind::Struct(declared)) =
                program.item_of(id).map(|item| &program.item(item).kind)
        {
            let mut parts = Vec::new();
            for member in &program.module[id].members {
                let source = declared.members.iter().find(|it| it.name == member.name);
                let linkage = source.map(|it| &it.linkage).or(linkage);
                parts.push(self.value(kernel, &member.name, &member.ty, linkage)?);
            }
            return Ok(Expr::Construct(ty.clone(), parts));
        }
        let semantic = linkage.and_then(|linkage| linkage.semantic.as_ref());
        let builtin = semantic.and_then(|semantic| Builtin::named(&semantic.name));
        let given = builtin.filter(|builtin| builtin.is_input()).map(|builtin| {
            let local = self.input(kernel, builtin, &format!("{name}_in"));
            (Expr::Local(local), kernel.locals[local].ty.width())
        });
        let Some(((mut value, whole), width)) =
            given.zip(ty.width()).filter(|((_, whole), width)| *whole >= Some(*width))
        else {
            let help = "give it `SV_DispatchThreadID`, `SV_GroupID`, `SV_GroupThreadID` or `SV_GroupIndex`, or make it a uniform";
            return Err(Obstacle::new(format!("a kernel cannot be given `{name}`")).with_help(help));
        };
        if Some(width) != whole {
            value = value.swizzled(0..width);
        }
        if ty.scalar() != Some(Scalar::Uint) {
            value = value.converted(ty.clone());
        }
        Ok(value)
    }
}

/// Makes the workgroup's sizes constants of one type, as WGSL wants. A named constant keeps its name.
fn settle_size(program: &Program, kernel: &mut Function) -> Result<(), Obstacle> {
    let module = &program.module;
    ir::try_each_expr_mut(&mut kernel.body, &mut |node| {
        let Expr::Builtin(Builtin::WorkgroupSize, sizes) = node else { return Ok(()) };
        if !sizes.iter().all(|size| crate::constants::is_constant(module, size)) {
            let help =
                "give `numthreads` numbers, or constants that are computed without a function";
            return Err(Obstacle::new("the size of its workgroup is no constant").with_help(help));
        }
        let signed = |size: &Expr| match size.plain() {
            Expr::Convert(_, inner) if module.typing(&[]).of(inner) == Type::INT => {
                Some((**inner).clone())
            }
            Expr::Literal(literal) => Some(Expr::Literal(literal.convert(Scalar::Int))),
            _ => None,
        };
        if let Some(signed) = sizes.iter().map(signed).collect() {
            *sizes = signed;
        }
        Ok(())
    })
}
