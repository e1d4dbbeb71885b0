//! One self-contained HTML page that shows a library.
//!
//! Apart from the title, the user's text enters the page only as JSON, and the script shows it only
//! as text nodes.

mod data;
mod items;
mod preview;

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use model::options::Language;
pub use preview::{Preview, PreviewDrawing};
use sha2::{Digest, Sha256};

use crate::archives::Archive;
use crate::{About, Edition};

/// The tag by which a page is recognised as ours. It is the same in every release.
pub const MARK: &str = r#"<meta name="generator" content="shaderport site">"#;

const STYLE: &str = include_str!("../../page/style.css");
const BODY: &str = include_str!("../../page/body.html");
/// The page's scripts. They share one scope and are not modules, so joining them is all the bundling there is.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("../../page/data.js"),
    include_str!("../../page/dom.js"),
    include_str!("../../page/highlight.js"),
    include_str!("../../page/address.js"),
    include_str!("../../page/overview.js"),
    include_str!("../../page/choice.js"),
    include_str!("../../page/row.js"),
    include_str!("../../page/search.js"),
    include_str!("../../page/list.js"),
    include_str!("../../page/renderer.js"),
    include_str!("../../page/gallery.js"),
    include_str!("../../page/scene.js"),
    include_str!("../../page/stage.js"),
    include_str!("../../page/programs.js"),
    include_str!("../../page/main.js"),
);

/// What `verify` found for a function.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Verdict {
    /// `exact`, `close`, `differs` or `unchecked`.
    pub word: String,
    pub detail: String,
}

/// All that the page shows.
pub struct Site<'a> {
    pub about: &'a About,
    /// The editions, of which there is at least one. The page opens on the first.
    pub editions: &'a [Edition],
    /// The previews, which are drawn from the GLSL edition.
    pub drawings: &'a [PreviewDrawing],
    /// The verdicts by language, and then by the function's signature in that language.
    pub verdicts: &'a HashMap<Language, HashMap<String, Verdict>>,
    /// The archives that lie beside the page.
    pub archives: &'a [Archive],
}

pub fn page(site: &Site) -> String {
    let data = data::Data::new(site);
    // Only a `<` can end a script element, or keep its real end from ending it.
    let data = serde_json::to_string(&data).expect("it has no maps").replace('<', "\\u003c");
    let title = site.about.name.replace('&', "&amp;").replace('<', "&lt;");
    let [script_hash, style_hash] =
        [SCRIPT, STYLE].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
{MARK}
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
{BODY}<script type="application/json" id="data">{data}</script>
<script>{SCRIPT}</script>
</body>
</html>
"#
    )
}
