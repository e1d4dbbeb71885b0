// Keeps a library's names apart from those of three.js and of other libraries in the same shader.

/** A name after a `.` or an `@` is a member or an attribute, and one after a digit is a number's suffix. */
const NAME = /(?<![.@\w])[A-Za-z_]\w*/g;
const STRUCT_BODY = /(?<=\bstruct\s+\w+\s*(?:\/\/.*\s*)*)(\{[^}]*\})/;
/** What follows a member's name where it is declared. */
const AFTER_MEMBER = { glsl: /^\s*(?:\[[^\]]*\]\s*)*[;,]/, wgsl: /^\s*:/ };

/** The code, with the new text for each name that has one. Members keep their names. */
export function rename(code: string, language: "glsl" | "wgsl", renamed: (name: string, after: string) => string | undefined): string {
  const pieces = code.split(STRUCT_BODY).map((piece, index) =>
    piece.replace(NAME, (name, at: number) => {
      const after = piece.slice(at + name.length, at + name.length + 80);
      return index % 2 === 1 && AFTER_MEMBER[language].test(after) ? name : (renamed(name, after) ?? name);
    }),
  );
  return pieces.join("");
}

/** GLSL reserves every name with two underscores in a row. */
export function prefixed(prefix: string, name: string): string {
  return name.startsWith("_") ? `${prefix}u${name}` : `${prefix}_${name}`;
}
