// An import such as "./noise.hlsl?target=wgsl&D=OCTAVES=4" is a file and some flags.

export const SHADER_ID = /^[^\0?][^?]*\.(?:hlsli?|cginc|compute|fx|shader)(?:\?|$)/i;

/** The flags that a query may hold. None takes a path, because any page can send a query to a development server. */
const FLAGS = new Set([
  "capacity", "D", "engine", "exact", "extern", "format", "group", "hlsl-version", "instance", "keep-going",
  "macros", "matrices", "only", "prefix", "program", "relaxed", "rename", "switch", "target", "uniforms",
]);
/** Matches a value that could become an `#include` line, or the file that such a line names. */
const COULD_NAME_A_FILE = /[\x00-\x1f"#\\]|<.*[/.]/;
/** The keys that Vite adds for its own purposes. */
const IGNORED = new Set(["import", "t", "v", "used"]);
/** The keys that ask the bundler for the file itself. */
const UNTRANSLATED = new Set(["raw", "url", "inline"]);

export interface Request {
  file: string;
  /** The query as the import has it, without the `?`. */
  query: string;
  flags: string[];
}

/** Reads an import's id, or returns null if the import does not ask for a translation. */
export function readRequest(id: string): Request | null {
  const [file, ...rest] = id.split("?");
  const keyOf = (field: string) => field.split("=")[0];
  const fields = rest.join("?").split("&").filter((field) => field && !IGNORED.has(keyOf(field)));
  if (fields.some((field) => UNTRANSLATED.has(keyOf(field)))) return null;
  const flags = fields.map((field) => {
    const key = keyOf(field);
    if (!FLAGS.has(key)) {
      throw new Error(`An import's query cannot hold "${key}". It may hold ${[...FLAGS].join(", ")}.`);
    }
    const text = decodeURIComponent(field);
    if (COULD_NAME_A_FILE.test(text)) throw new Error(`An import's query cannot hold ${JSON.stringify(text)}.`);
    return (key.length === 1 ? "-" : "--") + text;
  });
  return { file, query: fields.join("&"), flags };
}
