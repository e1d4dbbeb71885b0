//! Writes the parts of a harness that are the same in every language.

use model::Type;

use super::body::{Body, Transfer};
use super::dialect::HarnessDialect;
use super::side::{Header, PARTED};
use crate::job::Job;
use crate::plan::{Case, Slot, SlotRole};

/// Writes statements that give a uniform the value that `$in` holds from the word `at` on.
pub fn load_uniform(dialect: &dyn HarnessDialect, slot: &Slot, at: usize) -> String {
    let mut body = Body::new(dialect);
    body.transfer_slot(Transfer::Load, slot, &dialect.global(slot), at);
    body.text
}

/// Defines each function that the consumer supplies, with a body that means the same in every language.
pub fn stand_ins(job: &Job, dialect: &dyn HarnessDialect) -> String {
    let mut text = String::new();
    let sum = Slot::new(job, "", SlotRole::Result, &Type::FLOAT).expect("a float is a word");
    let sum = Slot { hlsl_type: "float".to_owned(), ..sum };
    for (index, function) in job.library().functions.iter().enumerate() {
        if function.is_extern
            && let Ok(case) = Case::calling(job, index, function.parameters.len(), &|_| false)
        {
            text += &stand_in(dialect, &case, &sum);
        }
    }
    text
}

/// Defines one stand-in. Each of its results depends on each of its inputs, through `sum`.
fn stand_in(dialect: &dyn HarnessDialect, case: &Case, sum: &Slot) -> String {
    let (mut body, mut parameters, mut places) = (Body::new(dialect), Vec::new(), Vec::new());
    body.line(format!("{} = 0.25;", dialect.declare(sum, "$sum")));
    for (index, slot) in case.slots().enumerate() {
        let mut place = format!("$v{index}");
        if let SlotRole::Argument(direction) = slot.role {
            let declaration;
            (declaration, place) = dialect.parameter(slot, direction, &place);
            parameters.push(declaration);
        } else {
            body.line(format!("{};", dialect.declare(slot, &place)));
        }
        if slot.is_input() {
            body.transfer_slot(Transfer::Gather, slot, &place, 0);
        }
        places.push(place);
    }
    for ((slot, at), place) in case.placed(Slot::is_output).zip(&places) {
        if slot.is_output() {
            body.transfer_slot(Transfer::Scatter, slot, place, at);
        }
        if slot.role == SlotRole::Result {
            body.line(format!("return {place};"));
        }
    }
    // The stand-in's names are all local, so they need no prefix that is chosen for the library.
    dialect.define(case, &parameters.join(", "), &body.text).replace('$', "stand_in_")
}

/// Fills in a template's `{Case}`, `{inputs}` and so on.
pub fn fill_in(template: &str, row: usize, cases: &[Case]) -> String {
    let most = |size: fn(&Case) -> usize| cases.iter().map(size).fold(1, usize::max).to_string();
    let mut text = template
        .replace("{inputs}", &most(|case| case.inputs.len()))
        .replace("{outputs}", &most(|case| case.outputs.len()))
        .replace("{parted}", &format!("{PARTED}u"))
        .replace("{row}", &format!("{row}u"));
    for word in Header::ALL {
        text = text.replace(&format!("{{{word:?}}}"), &format!("{}u", word as u32));
    }
    text
}

/// Defines a function for each case, and `$call`, which runs the one that `$case` and `$mutant` choose.
pub fn calls(dialect: &dyn HarnessDialect, cases: &[Case]) -> String {
    let (mut text, mut choice) = (String::new(), String::new());
    for case in cases {
        let (id, mutant) = (case.id, case.mutant);
        let mut body = Body::new(dialect);
        body.call(case);
        let (definition, name) =
            dialect.procedure(Some(case), &format!("$case{id}_{mutant}"), &body.text);
        text += &definition;
        choice += &format!("if ($case == {id}u && $mutant == {mutant}u) {{ {name}(); }}\n");
    }
    let (definition, _) = dialect.procedure(None, "$call", &choice);
    text + &definition
}
