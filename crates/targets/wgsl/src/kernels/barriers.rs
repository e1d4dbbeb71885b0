//! Makes each barrier one that Tint accepts, or refuses it.
//!
//! Tint rejects a barrier under a condition that it cannot see to be the same for the whole group,
//! such as `i < sharedCount`. Such a condition goes through `workgroupUniformLoad`.

use ir::{
    Block, Builtin, Expr, Function, FunctionId, Global, Module, Obstacle, Origin, Program, Stmt,
    Storage, Type,
};
use model::{Feature, Scalar};
use passes::memory::{from_word, refusal_at, to_word};

use super::uniformity::{self, DivergentBarrier, Site};
use super::values::Spread;

const VOTE: &str = "same_for_group";
const VOTE_COMMENT: &str = "Every thread of the group passes the same value. WGSL believes that only of\nworkgroupUniformLoad, and wants it of any condition around a barrier.";

/// `has_textures` says whether a barrier for device memory must order textures too.
pub fn run(program: &mut Program, has_textures: bool) {
    let mut waiting = program.module.functions.ids_where(|function| function.effects.barriers);
    // A callee comes before its callers, so that its faults are its own.
    waiting
        .sort_by_cached_key(|&id| (program.reach([id.into()]).len(), program.rank(id).to_owned()));
    for &id in &waiting {
        avoid_continue(program, id);
        if program.reach([id.into()]).into_iter().all(|used| program.module.has(used)) {
            settle(program, id);
        }
    }
    waiting.retain(|&id| program.module.has(id));
    for id in waiting {
        ir::each_block_mut(&mut program.module[id].body, &mut |block| split(block, has_textures));
    }
}

fn settle(program: &mut Program, root: FunctionId) {
    loop {
        let is_vote = |id| matches!(program.origin(id), Origin::Helper { name: VOTE, .. });
        match uniformity::find(&program.module, root, &is_vote) {
            None => return,
            Some(DivergentBarrier { control, .. })
                if let (Spread::Agreed, Some(cause)) = (control.level, control.cause) =>
            {
                put_to_vote(program, cause)
            }
            Some(DivergentBarrier { barrier, .. }) => return refuse(program, root, barrier),
        }
    }
}

fn refuse(program: &mut Program, root: FunctionId, (holder, barrier): Site) {
    // Counts the barriers before the site. If the site is a vote, the refusal points at the barrier after it.
    let (mut nth, mut is_passed) = (0, false);
    ir::each_expr(&program.module[holder].body, &mut |node| {
        is_passed |= std::ptr::eq(node, barrier);
        nth += usize::from(!is_passed && matches!(node, Expr::Builtin(it, _) if it.is_barrier()));
    });
    let mut message = "only some threads of a group may reach this barrier".to_owned();
    if holder != root {
        message += &format!(", when `{}` leads to it", program.describe(root));
    }
    let help = "let every thread reach it: put the work under the condition, in place of the barrier or an early `return`. In WGSL even a barrier without `WithGroupSync` waits for the group";
    let item = program.item_of(holder).expect("a function with a barrier is the source's");
    let obstacle = Obstacle::new(message).with_help(help);
    let refusal = refusal_at(program, item, Feature::Barriers, nth, obstacle);
    program.refuse(root, refusal);
}

fn put_to_vote(program: &mut Program, (id, condition): Site) {
    let (function, mut ty) = (&program.module[id], Type::BOOL);
    ir::each_expr(&function.body, &mut |node| {
        if std::ptr::eq(node, condition) {
            ty = program.module.typing(&function.locals).of(node);
        }
    });
    let vote = vote(program, ty.scalar().unwrap_or(Scalar::Bool));
    ir::each_expr_mut(&mut program.module[id].body, &mut |node| {
        if std::ptr::eq(node, condition) {
            *node = Expr::Call(vote, vec![node.take()]);
        }
    });
}

fn vote(program: &mut Program, kind: Scalar) -> FunctionId {
    let helper = |name, ty: Type| Origin::Helper {
        name,
        comment: VOTE_COMMENT,
        parameters: vec![ty.clone()],
        result: ty,
    };
    let (name, storage) = ("hlsl_vote".to_owned(), Storage::Workgroup);
    let global = Global { name, ty: Type::UINT, storage, value: None };
    let slot = program.define_global(helper("vote", Type::UINT), global);
    let mut code = Function::new(&format!("hlsl_{VOTE}"), Type::Scalar(kind));
    let cast = vec![Expr::Global(slot), to_word(code.add_input("value", Type::Scalar(kind)), kind)];
    let counted = Expr::Builtin(Builtin::UniformLoad, vec![Expr::Global(slot)]);
    code.body = vec![
        Stmt::Evaluate(Expr::Builtin(Builtin::AtomicStore, cast)),
        Stmt::Return(Some(from_word(counted, kind))),
    ];
    code.effects = program.module.effects(&code);
    let id = program.function_id(helper(VOTE, Type::Scalar(kind)));
    program.module.functions.insert(id, code);
    id
}

/// Threads meet again at the top of a loop, but to Tint a `continue` parts them for good. So in a
/// loop with a barrier, `if (a) continue; rest` becomes `if (!a) { rest }`.
fn avoid_continue(program: &mut Program, id: FunctionId) {
    let mut code = std::mem::take(&mut program.module[id].body);
    ir::each_stmt_mut(&mut code, &mut |statement| {
        if has_barrier(&program.module, std::slice::from_ref(statement))
            && let Stmt::Loop(ir::Loop { body, .. }) | Stmt::DoWhile(body, _) = statement
        {
            nest_rest(body);
        }
    });
    program.module[id].body = code;
}

/// Turns `if (a) continue; rest` into `if (!a) { rest }`, in a block that ends a round of its loop.
fn nest_rest(block: &mut Block) {
    let continues = |it: &Stmt| matches!(it, Stmt::If(_, then, _) if ir::last_code(then) == Some(&Stmt::Continue));
    if let Some(index) = block.iter().position(continues) {
        let rest = block.split_off(index + 1);
        let Some(Stmt::If(condition, then, otherwise)) = block.last_mut() else { return };
        then.retain(|it| *it != Stmt::Continue);
        otherwise.extend(rest);
        if ir::last_code(then).is_none() {
            std::mem::swap(then, otherwise);
            *condition = Expr::unary(ir::UnaryOp::Not, condition.take());
        }
    }
    let last = block.iter_mut().rfind(|it| !matches!(it, Stmt::Note(_)));
    if let Some(Stmt::If(_, then, otherwise)) = last {
        [then, otherwise].into_iter().for_each(nest_rest);
    }
}

fn has_barrier(module: &Module, block: &[Stmt]) -> bool {
    ir::any_expr(block, &|node| match node {
        Expr::Builtin(builtin, _) => builtin.is_barrier(),
        Expr::Call(id, _) => module.functions.get(*id).is_some_and(|it| it.effects.barriers),
        _ => false,
    })
}

/// Splits each barrier for several kinds of memory, since WGSL has one barrier for each kind.
fn split(block: &mut Block, has_textures: bool) {
    use Builtin::{AllBarrier, DeviceBarrier, GroupBarrier, TextureBarrier};
    for statement in std::mem::take(block) {
        let Stmt::Evaluate(Expr::Builtin(whole @ (AllBarrier | DeviceBarrier), _)) = statement
        else {
            block.push(statement);
            continue;
        };
        let kinds = [
            (GroupBarrier, whole == AllBarrier),
            (DeviceBarrier, true),
            (TextureBarrier, has_textures),
        ];
        let needed = kinds.into_iter().filter(|&(_, is_needed)| is_needed);
        block.extend(needed.map(|(barrier, _)| Stmt::Evaluate(Expr::Builtin(barrier, Vec::new()))));
    }
}
