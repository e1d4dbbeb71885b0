//! The manifest's names and version as each ecosystem spells them.

use super::{Error, reserved};

const LONGEST_CRATE_NAME: usize = 64;
/// npm keeps a version's numbers in doubles.
const LARGEST_VERSION_NUMBER: u64 = (1 << 53) - 1;

pub struct PackageName {
    /// The name in lower case, which npm demands and the others prefer.
    pub package: String,
    /// What Rust and Python code imports.
    pub module: String,
}

impl PackageName {
    pub fn new(name: &str) -> Result<PackageName, Error> {
        let package = name.to_ascii_lowercase();
        let module = package.replace('-', "_");
        let why = if !module.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            "npm, Cargo and pip agree only on ASCII letters, digits, `-` and `_`"
        } else if !module.starts_with(|c: char| c.is_ascii_alphabetic()) {
            "Cargo needs a letter first"
        } else if module.ends_with('_') {
            "pip needs a letter or a digit last"
        } else if module.len() > LONGEST_CRATE_NAME {
            "a crate's name has at most 64 characters"
        } else if reserved::has(reserved::NODE, &package) {
            "Node.js keeps that name for itself"
        } else if reserved::has(reserved::RUST, &module) {
            "Rust has a keyword or a standard crate of that name"
        } else if reserved::has(reserved::PYTHON, &module) {
            "Python has a keyword or a standard module of that name"
        } else {
            return Ok(PackageName { package, module });
        };
        Err(Error::Name { name: name.to_owned(), why })
    }
}

pub struct Version {
    pub semver: String,
    /// The version as PEP 440 spells it.
    pub python: String,
}

impl Version {
    pub fn new(text: &str) -> Result<Version, Error> {
        let python = python_version(text).ok_or_else(|| Error::Version(text.to_owned()))?;
        Ok(Version { semver: text.to_owned(), python })
    }
}

/// Returns the PEP 440 spelling, for only those SemVer versions that sort the same way under it.
fn python_version(text: &str) -> Option<String> {
    let semver::Version { major, minor, patch, pre, build } = text.parse().ok()?;
    if !build.is_empty() || major.max(minor).max(patch) > LARGEST_VERSION_NUMBER {
        return None;
    }
    let release = format!("{major}.{minor}.{patch}");
    if pre.is_empty() {
        return Some(release);
    }
    let (stage, number) = pre.split_once('.')?;
    let stage = match stage {
        "alpha" => "a",
        "beta" => "b",
        "rc" => "rc",
        _ => return None,
    };
    Some(format!("{release}{stage}{}", number.parse::<u32>().ok()?))
}

pub fn javascript(part: &str) -> String {
    let name = identifier(part);
    if reserved::has(reserved::JAVASCRIPT, &name) { name + "_" } else { name }
}

pub fn rust(part: &str) -> String {
    let name = identifier(part).to_ascii_uppercase();
    if name == "_" { name + "_" } else { name }
}

/// Spells a part's name in ASCII, since compilers differ in which other letters they allow and how they compare them.
fn identifier(part: &str) -> String {
    let mut name = String::new();
    if part.starts_with(|c: char| c.is_ascii_digit()) {
        name.push('_');
    }
    for c in part.chars() {
        match c {
            _ if c.is_ascii_alphanumeric() => name.push(c),
            _ if c.is_ascii() => name.push('_'),
            _ => name += &format!("u{:04x}", u32::from(c)),
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_gets_an_identifier() {
        for (part, in_javascript, in_rust) in [
            ("core", "core", "CORE"),
            ("class", "class_", "CLASS"),
            ("2d-shapes", "_2d_shapes", "_2D_SHAPES"),
            ("café", "cafu00e9", "CAFU00E9"),
            ("-", "_", "__"),
        ] {
            assert_eq!((&*javascript(part), &*rust(part)), (in_javascript, in_rust));
        }
    }

    #[test]
    fn versions_are_those_that_all_three_order_alike() {
        for (semver, python) in
            [("1.20.3", "1.20.3"), ("1.0.0-alpha.2", "1.0.0a2"), ("0.1.0-rc.10", "0.1.0rc10")]
        {
            assert_eq!(python_version(semver).unwrap(), python);
        }
        for text in
            ["", "1.2", "v1.2.3", "01.2.3", "1.2.3+7", "1.2.3-dev.1", "9007199254740992.0.0"]
        {
            assert_eq!(python_version(text), None, "{text}");
        }
    }

    #[test]
    fn a_refused_name_comes_with_its_cause() {
        for (name, cause) in [
            ("my lib", "ASCII letters"),
            ("2d", "letter first"),
            ("lib-", "digit last"),
            (&"a".repeat(65), "64 characters"),
            ("util", "Node.js"),
            ("proc-macro", "Rust"),
            ("Math", "Python"),
        ] {
            let message = PackageName::new(name).err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
