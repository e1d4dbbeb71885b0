// The library, as src/site/data.rs writes it into the page.

/**
 * @typedef {object} Item A function or another declaration.
 * @property {"function" | "struct" | "constant" | "uniform"} kind
 * @property {string} name
 * @property {string | null} translatedName Null when it was skipped.
 * @property {string} signature
 * @property {string | null} translatedSignature
 * @property {string} part
 * @property {string} place
 * @property {string} comment
 * @property {string} hlsl
 * @property {string | null} reason Why it was skipped.
 * @property {number | null} cause The skipped item that it uses.
 * @property {{word: string, detail: string} | null} verdict
 * @property {number | null} snippet
 * @property {number[]} uniforms The items that a function needs its host to set.
 * @property {string[]} facts What else to know of a uniform, as sentences.
 *
 * @typedef {object} EditionData
 * @property {string} language
 * @property {string} dialect
 * @property {{name: string, file: string, text: string, dependencies: string[], notice: string}[]} parts
 * @property {Item[]} items
 * @property {{text: string, uses: number[]}[]} snippets
 *
 * @typedef {object} Archive
 * @property {string} file
 * @property {string} installer
 * @property {string} install
 * @property {boolean} takesUrl
 * @property {string[]} imports The code that imports each edition.
 *
 * @typedef {object} Preview
 * @property {string} title
 * @property {string} source
 * @property {string} shader
 * @property {number[]} calls The snippets of the functions that the preview calls.
 *
 * @typedef {object} ShaderProperty
 * @property {number} [order]
 * @property {string} name
 * @property {string} label
 * @property {string} kind
 * @property {number[]} [default]
 * @property {string} [defaultTexture]
 * @property {number[]} [range]
 * @property {string[]} [keywords] The keyword that each whole value turns on, or "".
 *
 * @typedef {object} ShaderProgram
 * @property {number} order
 * @property {{code: string}} vertex
 * @property {{code: string}} fragment
 * @property {{name: string, semantic: string, type: string}[]} attributes
 * @property {string[]} uniforms
 * @property {string | null} targetHeight
 * @property {Record<string, ShaderProperty>} properties
 * @property {Record<string, boolean | number | string | {property: string}>} state
 *
 * @typedef {object} ShaderDescription The default export of the npm archive's `shader` module.
 * @property {string} matrices
 * @property {string} colorSpace
 * @property {string[][]} keywords
 * @property {Record<string, {hlslName: string, type: string, count: number, default?: number[]}>} uniforms
 * @property {{uniforms: {name: string, method: string, arguments: unknown[]}[]}} defaults
 * @property {Record<string, ShaderProgram>} programs
 *
 * @typedef {object} Library
 * @property {string} name
 * @property {string | null} version
 * @property {string | null} description
 * @property {string | null} license
 * @property {string | null} licenseText
 * @property {Archive[]} archives
 * @property {EditionData[]} editions
 * @property {Preview[]} previews
 * @property {ShaderDescription | null} shader The GLSL, if it has programs.
 */

/** @type {Library} */
const library = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Record<string, string>} From best to worst. */
const OUTCOMES = {
  exact: "The HLSL and the translation ran on the same inputs, and every result had the same bits.",
  close: "The HLSL and the translation ran on the same inputs, and differed only by rounding.",
  unchecked: "It is translated, but could not be run beside the HLSL.",
  differs: "On some input the translation's result is not the HLSL's.",
  skipped: "It could not be translated, and is left out.",
};

/**
 * A key of OUTCOMES, or "" for none.
 * @param {Item} item
 */
function outcomeOf(item) {
  return item.translatedName === null ? "skipped" : (item.verdict?.word ?? "");
}

/** The library in one target language. */
class Edition {
  /** @param {EditionData} data */
  constructor({ language, dialect, parts, items, snippets }) {
    this.language = language;
    this.label = language.toUpperCase();
    this.dialect = dialect;
    this.parts = parts;
    this.items = items;
    this.snippets = snippets;
    /** @type {Map<Item, string>} The HLSL name, and a number from the second overload on. */
    this.anchors = new Map();
    /** @type {Map<number | null, Item[]>} */
    this.bySnippet = new Map();
    /** @type {Map<string, number>} */
    const seen = new Map();
    for (const item of items) {
      const nth = (seen.get(item.name) ?? 0) + 1;
      seen.set(item.name, nth);
      this.anchors.set(item, nth > 1 ? `${item.name}/${nth}` : item.name);
      if (item.snippet !== null) this.bySnippet.set(item.snippet, [...this.itemsOf([item.snippet]), item]);
    }
    /** @type {Map<Item, Item[]>} The items whose own code names each item. */
    this.users = new Map(items.map((item) => [item, []]));
    for (const item of items) for (const used of this.usedBy(item)) this.users.get(used)?.push(item);
  }

  /**
   * What these snippets declare.
   * @param {number[]} snippets
   * @returns {Item[]}
   */
  itemsOf(snippets) {
    return snippets.flatMap((snippet) => this.bySnippet.get(snippet) ?? []);
  }

  /**
   * What an item's own code names.
   * @param {Item} item
   */
  usedBy(item) {
    return item.snippet === null ? [] : this.itemsOf(this.snippets[item.snippet].uses);
  }

  /**
   * The item that an anchor names, in HLSL or in this language.
   * @param {string} anchor
   */
  find(anchor) {
    const { items, anchors } = this;
    return items.find((item) => anchors.get(item) === anchor) ?? items.find((item) => item.translatedName === anchor);
  }

  /**
   * Some snippets and all that they need, in an order that compiles.
   * @param {number[]} roots
   */
  needs(roots) {
    const needed = new Set(roots);
    // The loop also visits what it adds.
    for (const index of needed) this.snippets[index].uses.forEach((use) => needed.add(use));
    return [...needed].sort((a, b) => a - b);
  }

  /**
   * One text that compiles, under its origin and licence.
   * @param {Item[]} items
   */
  extract(items) {
    const parts = this.parts.filter((part) => items.some((item) => item.part === part.name));
    const notices = [...new Set(parts.map((part) => part.notice))];
    const texts = this.needs(items.flatMap((item) => item.snippet ?? [])).map((index) => this.snippets[index].text);
    return `${[notices.join("\n"), ...texts].join("\n\n")}\n`;
  }
}

const editions = library.editions.map((data) => new Edition(data));

/**
 * The edition in that language, or else the first.
 * @param {string} language
 */
function editionIn(language) {
  return editions.find((edition) => edition.language === language) ?? editions[0];
}

