//! A built library to archives for consumers and a page that shows it.
//!
//! Values go in and bytes come out: nothing here reads a file, the clock or the environment, so the
//! same library always gives the same bytes.

pub mod archives;
mod edition;
pub mod site;

pub use edition::Edition;
use registry::Part;
pub use site::Preview;

/// What the manifest says about a library.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub name: String,
    pub version: Option<String>,
    pub description: Option<String>,
    /// The licence, as an SPDX expression. A part's own licence takes its place for that part.
    pub license: Option<String>,
    /// What the manifest's `license-file` holds.
    pub license_text: Option<String>,
    /// The code works in linear light, as Unity's does, and not on the sRGB numbers of a colour.
    pub has_linear_colors: bool,
}

impl About {
    fn license_of<'a>(&'a self, part: &'a Part) -> Option<&'a str> {
        part.license.as_deref().or(self.license.as_deref())
    }

    /// The licence of the parts taken together. There is none unless each has one, because any
    /// expression would then speak for code whose author declared nothing.
    fn license_of_all<'a>(&'a self, parts: impl IntoIterator<Item = &'a Part>) -> Option<String> {
        let mut distinct = Vec::new();
        for part in parts {
            let license = self.license_of(part)?;
            if !distinct.contains(&license) {
                distinct.push(license);
            }
        }
        if let [only] = distinct[..] {
            return Some(one_line(only));
        }
        let operand = |license: &&str| match one_line(license) {
            compound if compound.contains(' ') => format!("({compound})"),
            simple => simple,
        };
        distinct.iter().map(operand).reduce(|left, right| format!("{left} AND {right}"))
    }
}

/// The text for a place where a line break would end the field or the comment.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn license(package: Option<&str>, parts: &[Option<&str>]) -> Option<String> {
        let part = |license: &Option<&str>| Part {
            name: String::new(),
            file: String::new(),
            dependencies: Vec::new(),
            sha256: String::new(),
            fragment_only: false,
            license: license.map(str::to_owned),
        };
        let parts: Vec<Part> = parts.iter().map(part).collect();
        About { license: package.map(str::to_owned), ..About::default() }.license_of_all(&parts)
    }

    #[test]
    fn every_part_s_licence_applies_to_the_whole() {
        assert_eq!(license(Some("MIT OR 0BSD"), &[None, None]).unwrap(), "MIT OR 0BSD");
        assert_eq!(
            license(Some("MIT OR 0BSD"), &[None, Some("MPL-2.0"), None]).unwrap(),
            "(MIT OR 0BSD) AND MPL-2.0"
        );
        assert_eq!(license(None, &[Some("MIT"), Some("Zlib")]).unwrap(), "MIT AND Zlib");
    }

    #[test]
    fn one_part_s_licence_does_not_speak_for_another() {
        assert_eq!(license(None, &[None]), None);
        assert_eq!(license(None, &[Some("MIT"), None]), None);
    }
}
