import { createRollupPlugin } from "unplugin";
import { factory } from "./plugin.js";

export type { Options } from "./translate.js";
export default createRollupPlugin(factory);
