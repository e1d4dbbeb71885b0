//! A source file's bytes as text.

/// Decodes UTF-8, or UTF-16 if a BOM says so. The text has no BOM, and has LF line ends.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The first line whose comment may end in a character whose second byte is a backslash, as some do
/// in Shift-JIS, GBK and Big5. A compiler that sees the backslash loses the code on the next line.
pub fn swallowing_comment(text: &str) -> Option<u32> {
    if !text.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let swallows = |line: &str, next: &str| {
        let comment = line.split_once("//").map_or("", |(_, comment)| comment);
        let before = comment.trim_end().strip_suffix('\\').unwrap_or("");
        before.ends_with(|c: char| !c.is_ascii()) && !next.is_empty() && !next.starts_with("//")
    };
    let mut pairs = text.lines().zip(text.lines().skip(1));
    pairs.position(|(line, next)| swallows(line, next.trim())).map(|index| index as u32 + 1)
}
