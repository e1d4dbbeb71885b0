//! The part of dxc's command line that its library leaves to the caller: the files.

use std::path::Path;

use walkdir::WalkDir;

/// Other options whose value may be the next word, which is then not the input file.
const TAKE_A_VALUE: [&str; 11] = [
    "D",
    "E",
    "HV",
    "T",
    "auto-binding-space",
    "default-linkage",
    "denorm",
    "encoding",
    "exports",
    "fspv-max-id",
    "validator-version",
];

#[derive(Debug, PartialEq)]
pub struct Arguments {
    pub input: String,
    /// The file to write. Without one, the result goes to standard output.
    pub output: Option<String>,
    pub for_library: Vec<String>,
}

impl Arguments {
    pub fn parse(words: Vec<String>) -> Result<Arguments, String> {
        let (mut inputs, mut output, mut for_library) = (Vec::new(), None, Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("{word} needs a value"));
            match word.strip_prefix('-') {
                Some("Fo" | "Fi") => output = Some(value()?),
                Some(name) if name.starts_with("Fo") || name.starts_with("Fi") => {
                    output = Some(name[2..].to_owned());
                }
                Some("I") => for_library.extend(include_folder(value()?)),
                Some(name) if name.starts_with('I') => {
                    for_library.extend(include_folder(name[1..].to_owned()));
                }
                Some(name) if TAKE_A_VALUE.contains(&name) => {
                    for_library.extend([word.clone(), value()?]);
                }
                Some(_) => for_library.push(word),
                None => inputs.push(word),
            }
        }
        let [input] = <[String; 1]>::try_from(inputs)
            .map_err(|inputs| format!("expected one input file, but found {inputs:?}"))?;
        if output.is_none() && for_library.iter().any(|word| word == "-P") {
            output = Some(Path::new(&input).with_extension("i").display().to_string());
        }
        // The library takes the name for its diagnostics and for finding included files.
        for_library.insert(0, input.clone());
        Ok(Arguments { input, output, for_library })
    }
}

/// dxc 1.8 garbles the name of an include folder with two or more accents, and then believes in
/// the folder only if it has already opened a file there. Naming such a file as a folder first makes
/// it open the file, and has no other effect.
fn include_folder(folder: String) -> Vec<String> {
    let any_file = || {
        let entries = WalkDir::new(&folder).follow_links(true).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).take(100);
        // The smallest file is chosen, since dxc reads all of it.
        let smallest =
            files.min_by_key(|file| file.metadata().map_or(u64::MAX, |file| file.len()))?;
        smallest.path().to_str().map(str::to_owned)
    };
    // A name that is not garbled would really be taken for a folder, and hide that file.
    let is_garbled = folder.len() - folder.chars().count() >= 2;
    let opener = is_garbled.then(any_file).flatten();
    opener.into_iter().chain([folder]).flat_map(|path| ["-I".to_owned(), path]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Arguments, String> {
        Arguments::parse(line.split(' ').map(str::to_owned).collect())
    }

    #[test]
    fn values_are_not_taken_for_the_input() {
        let parsed = parse("-I inc -D A=b.hlsl -Tlib_6_3 /a/lib.fx -Fo out.spv -fcgl").unwrap();
        assert_eq!(parsed.input, "/a/lib.fx");
        assert_eq!(parsed.output.as_deref(), Some("out.spv"));
        assert_eq!(parsed.for_library.join(" "), "/a/lib.fx -I inc -D A=b.hlsl -Tlib_6_3 -fcgl");
    }

    #[test]
    fn preprocessed_text_goes_beside_the_input_by_default() {
        assert_eq!(parse("-P a/lib.hlsl").unwrap().output.as_deref(), Some("a/lib.i"));
    }

    #[test]
    fn a_missing_file_or_value_is_an_error() {
        assert!(parse("-P -Fi out").unwrap_err().contains("one input file"));
        assert_eq!(parse("a.hlsl -Fo").unwrap_err(), "-Fo needs a value");
    }
}
