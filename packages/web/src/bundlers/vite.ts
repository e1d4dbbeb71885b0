import { createVitePlugin } from "unplugin";
import { factory } from "./plugin.js";

export type { Options } from "./translate.js";
export default createVitePlugin(factory);
