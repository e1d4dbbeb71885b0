//! The code after each pass that changed it, for `--keep-temps`.

use std::sync::{Mutex, PoisonError};

use ir::{Function, Module};

/// Writes a function at any stage.
pub type Printer = fn(&Module, &Function) -> String;

pub struct Dump {
    /// Nothing is recorded unless there is a printer.
    print: Option<Printer>,
    /// The name of each pass, and the code after it.
    stages: Mutex<Vec<(String, String)>>,
}

impl Dump {
    pub fn new(print: Option<Printer>) -> Dump {
        Dump { print, stages: Mutex::default() }
    }

    pub fn add(&self, module: &Module, code: &Function, pass: &str) {
        let Some(printed) = self.print.map(|print| print(module, code)) else { return };
        let mut stages = self.stages.lock().unwrap_or_else(PoisonError::into_inner);
        if stages.last().is_none_or(|(_, last)| *last != printed) {
            stages.push((pass.to_owned(), printed));
        }
    }

    pub fn into_text(self) -> String {
        let stages = self.stages.into_inner().unwrap_or_else(PoisonError::into_inner);
        stages.iter().map(|(pass, code)| format!("// after {pass}\n{code}\n\n")).collect()
    }
}
