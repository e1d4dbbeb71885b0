import { createEsbuildPlugin } from "unplugin";
import { factory } from "./plugin.js";

export type { Options } from "./translate.js";
export default createEsbuildPlugin(factory);
