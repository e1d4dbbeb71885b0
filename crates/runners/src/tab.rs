//! A tab that holds one graphics API's script, and calls its functions.

use std::time::Duration;

use serde_json::Value;

use crate::{Browser, Compiled, DEFAULT_LIMIT, Error};

/// A browser with one API's script loaded. After a time-out or a crash, the next call starts a new browser.
pub(crate) struct ScriptTab {
    /// Messages call the API by this name.
    api: &'static str,
    script: &'static str,
    browser: Option<Browser>,
    pub limit: Duration,
}

impl ScriptTab {
    pub fn start(api: &'static str, script: &'static str) -> Result<ScriptTab, Error> {
        let mut tab = ScriptTab { api, script, browser: None, limit: DEFAULT_LIMIT };
        tab.browser = Some(tab.launch()?);
        Ok(tab)
    }

    pub fn call(&mut self, function: &str, arguments: Value) -> Result<Value, Error> {
        let mut browser = self.browser.take().map_or_else(|| self.launch(), Ok)?;
        browser.set_limit(self.limit);
        let value = browser.evaluate(&format!("{function}(...{arguments})"))?;
        self.browser = Some(browser);
        Ok(value)
    }

    /// Calls a function that answers with a compiler's log, or with null if all is well.
    pub fn compile(&mut self, function: &str, arguments: Value) -> Compiled {
        let answer = self.call(function, arguments)?;
        Ok(answer.as_str().map_or(Ok(()), |log| Err(log.trim_end_matches(['\0', '\n']).to_owned())))
    }

    /// Calls a function that answers with `encodeWords`.
    pub fn words(&mut self, function: &str, arguments: Value) -> Result<Vec<u32>, Error> {
        let bytes = crate::browser::decode(&self.call(function, arguments)?)?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }

    fn launch(&self) -> Result<Browser, Error> {
        Browser::launch_with(|browser| {
            // On `about:blank` there is no WebGPU.
            browser.open_blank()?;
            browser.evaluate(include_str!("words.js"))?;
            let lacks = |problem| Error::Reported(format!("no working {} ({problem})", self.api));
            match browser.evaluate(self.script) {
                Err(Error::Reported(exception)) => Err(lacks(exception)),
                other => other.map(drop),
            }
        })
    }
}
