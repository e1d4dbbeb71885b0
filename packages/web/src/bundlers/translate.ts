// Runs `shaderport module`.

import { execFile } from "node:child_process";
import { resolve } from "node:path";
import type { Request } from "./query.js";

export interface Options {
  /** The path of the `shaderport` program. By default it is looked for on the PATH. */
  binary?: string;
  /** The language of every import that names none. */
  target?: "glsl" | "wgsl";
  /** More flags for every import, such as `["-I", "shaders/include"]`. */
  flags?: string[];
  /** Whether to write each import's types beside its file. The default is true. */
  types?: boolean;
}

/** `inputs` are the files that the build read or looked for. */
export type BuildResult = { inputs: string[] } & ({ code: string; types: string; warnings: string } | { error: string });

export function translate({ file, flags }: Request, options: Options): Promise<BuildResult> {
  const binary = options.binary ?? "shaderport";
  // Only WGSL has kernels.
  const language = /\.compute$/i.test(file) ? "wgsl" : options.target;
  const target = language ? [`--target=${language}`] : [];
  // Of two values for one flag, the later counts.
  const words = ["module", "--quiet", ...target, ...(options.flags ?? []), ...flags, "--", file];
  return new Promise((done, fail) => {
    const child = execFile(binary, words, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (stdout) return done(JSON.parse(stdout));
      if (error?.code !== "ENOENT") return fail(new Error(stderr || error?.message));
      fail(new Error(
        `The program "${binary}" was not found. Install it with \`cargo install --locked --path xtask\` in a ` +
          "checkout of shaderport, or give the plugin its path as the option `binary`.",
      ));
    });
    child.stdin?.end();
  });
}

/** An error with the properties from which bundlers show a place. */
export function located(message: string): Error {
  const [, path, line, column] = /^ *--> (.+?):(\d+)(?::(\d+))?$/m.exec(message) ?? [];
  const error = Object.assign(new Error(message), { stack: "" });
  if (!path) return error;
  const loc = { file: resolve(path), line: Number(line), column: Number(column ?? 1) - 1 };
  return Object.assign(error, { id: loc.file, loc });
}
