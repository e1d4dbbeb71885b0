//! What tests ask of a page, beyond running scripts in it.

use runners::{Browser, Error};
use serde_json::{Value, json};

pub trait InspectPage {
    /// Uncaught exceptions, `console.error` calls and failed loads since `open` or the last call.
    fn console_errors(&mut self) -> Result<Vec<String>, Error>;
    /// Sets the viewport's size, in CSS pixels.
    fn set_viewport(&mut self, width: u32, height: u32) -> Result<(), Error>;
}

impl InspectPage for Browser {
    fn console_errors(&mut self) -> Result<Vec<String>, Error> {
        Ok(self.take_events()?.iter().filter_map(error_text).collect())
    }

    fn set_viewport(&mut self, width: u32, height: u32) -> Result<(), Error> {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }
}

fn error_text(event: &Value) -> Option<String> {
    let parameters = &event["params"];
    match event["method"].as_str()? {
        "Runtime.exceptionThrown" => Some(parameters["exceptionDetails"].to_string()),
        "Runtime.consoleAPICalled" if parameters["type"] == "error" => {
            let shown = |argument: &Value| {
                let text = argument["value"].as_str().or(argument["description"].as_str());
                text.map_or_else(|| argument["value"].to_string(), str::to_owned)
            };
            Some(parameters["args"].as_array()?.iter().map(shown).collect::<Vec<_>>().join(" "))
        }
        "Log.entryAdded" if parameters["entry"]["level"] == "error" => {
            let [text, url] = ["text", "url"].map(|key| parameters["entry"][key].as_str());
            Some(format!("{} {}", text?, url.unwrap_or_default()))
        }
        _ => None,
    }
}
