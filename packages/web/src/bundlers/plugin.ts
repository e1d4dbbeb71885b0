// The plugin that every bundler shares.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { UnpluginFactory } from "unplugin";
import { writeDeclarations } from "./declarations.js";
import { SHADER_ID, readRequest } from "./query.js";
import { type Options, located, translate } from "./translate.js";

export const factory: UnpluginFactory<Options | undefined, false> = (options = {}) => {
  /** What each module's latest build read or looked for, even if it failed. */
  const inputs = new Map<string, string[]>();
  const warned = new Map<string, string>();
  return {
    name: "shaderport",
    enforce: "pre",
    // The bundler reads the file first, so its own limits on what it serves still hold.
    transform: {
      filter: { id: SHADER_ID },
      async handler(_source, id) {
        const request = readRequest(id);
        if (!request) return null;
        const outcome = await translate(request, options);
        inputs.set(id, outcome.inputs.map((path) => resolve(path)));
        for (const path of outcome.inputs) {
          if (path !== resolve(request.file) && existsSync(path)) this.addWatchFile(path);
        }
        if ("error" in outcome) throw located(outcome.error);
        // The bundler itself starts the message with "warning".
        if (outcome.warnings && warned.get(id) !== outcome.warnings) this.warn(outcome.warnings.replace(/^warning: /, ""));
        warned.set(id, outcome.warnings);
        if (options.types ?? true) writeDeclarations(request, outcome.types);
        return { code: outcome.code, map: { mappings: "", names: [], sources: [], version: 3 } };
      },
    },
    vite: {
      // Vite itself forgets the inputs of a build that failed, and watches none that is yet to be made.
      hotUpdate({ file, modules }) {
        const stale = [...inputs].filter(([, paths]) => paths.includes(resolve(file)));
        if (stale.length === 0) return;
        return [...modules, ...stale.flatMap(([id]) => this.environment.moduleGraph.getModuleById(id) ?? [])];
      },
    },
    rollup: {
      // Rollup alone takes a query for a part of the file's name.
      async resolveId(id: string, importer: string | undefined) {
        const [file, ...query] = id.split("?");
        if (query.length === 0 || !SHADER_ID.test(id)) return null;
        const found = await this.resolve(file, importer);
        return found && [found.id, ...query].join("?");
      },
      load: (id: string) => (SHADER_ID.test(id) && id.includes("?") && readRequest(id) ? "" : null),
    },
  };
};
