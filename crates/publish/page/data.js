// The library, as src/site/data.rs writes it into the page.

/**
 * @typedef {object} LibraryFunction
 * @property {string} name
 * @property {string | null} glslName
 * @property {string} signature
 * @property {string} part
 * @property {string} place
 * @property {string} comment
 * @property {string | null} reason Why it was skipped.
 * @property {{word: string, detail: string} | null} verdict
 * @property {number | null} snippet
 * @property {number[]} callees
 *
 * @typedef {object} Preview
 * @property {string} title
 * @property {string} setup
 * @property {string} glsl
 * @property {string} before The shader is this, the snippets that `roots` need, and `after`.
 * @property {number[]} roots
 * @property {string} after
 *
 * @typedef {object} Library
 * @property {string} name
 * @property {string | null} version
 * @property {string | null} description
 * @property {string | null} license
 * @property {{name: string, notice: string}[]} parts
 * @property {LibraryFunction[]} functions
 * @property {{glsl: string, hlsl: string, uses: number[]}[]} snippets
 * @property {Preview[]} previews
 */

/** @type {Library} */
const library = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * The GLSL of some snippets and of all that they need, in an order that compiles.
 * @param {number[]} roots
 */
function glslWithNeeds(roots) {
  const needed = new Set(roots);
  // The loop also visits what it adds.
  for (const index of needed) library.snippets[index].uses.forEach((use) => needed.add(use));
  return [...needed].sort((a, b) => a - b).map((index) => library.snippets[index].glsl).join("\n\n");
}

/**
 * "skipped", the word from `verify`, or "" for neither.
 * @param {LibraryFunction} item
 */
function outcomeOf(item) {
  return item.glslName === null ? "skipped" : (item.verdict?.word ?? "");
}

