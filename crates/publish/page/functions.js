// The list of functions and its search. A row gets its code only when it first opens.

const ROWS_AT_ONCE = 200;

/** Each function's anchor: its name, and a number from the second overload on. */
const anchors = (() => {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return library.functions.map((item) => {
    const nth = (seen.get(item.name) ?? 0) + 1;
    seen.set(item.name, nth);
    return `#${encodeURI(item.name)}${nth > 1 ? `/${nth}` : ""}`;
  });
})();

/**
 * A line of links to functions, one for each name, or nothing when there are none.
 * @param {string} label
 * @param {number[]} indices
 */
function functionLinks(label, indices) {
  const names = indices.map((index) => library.functions[index].name);
  const links = [...new Set(names)].map((name) => {
    const index = indices[names.indexOf(name)];
    const link = make("a", "", name);
    link.href = anchors[index];
    link.title = library.functions[index].signature;
    return link;
  });
  return links.length ? [make("p", "links", make("span", "faint", label), ...links)] : [];
}

/**
 * A function without the comment above it, which the page shows as prose, and without the
 * indentation that it has inside a namespace or a struct.
 * @param {string} source
 */
function bare(source) {
  const lines = source.replace(/^(?:[ \t]*\/\/.*\n)+/, "").split("\n");
  const margin = /^[ \t]*/.exec(lines[lines.length - 1])?.[0] ?? "";
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join("\n");
}

/** @param {number} index */
function functionBody(index) {
  const item = library.functions[index];
  const body = make("div", "body");
  if (item.comment) body.append(make("p", "comment", item.comment));
  const place = make("span", "faint place", item.place);
  const root = item.snippet;
  if (root === null) {
    body.append(make("p", "reason", make("b", "", "Not in the GLSL: "), item.reason ?? ""), place);
    return body;
  }
  const notice = library.parts.find((part) => part.name === item.part)?.notice;
  const copy = copyButton("Copy with all it needs", () => `${notice}\n\n${glslWithNeeds([root])}\n`);
  const { hlsl, glsl } = library.snippets[root];
  const file = make("span", "faint place", `${item.part}.glsl`);
  const panes = [codePane("HLSL", bare(hlsl), place), codePane("GLSL", bare(glsl), file, copy)];
  body.append(make("div", "panes", ...panes));
  if (item.verdict) body.append(make("p", "verdict", make("span", "faint", "Verdict"), item.verdict.detail));
  body.append(...functionLinks("Calls", item.callees));
  return body;
}

class FunctionRow {
  /** @param {number} index */
  constructor(index) {
    const item = library.functions[index];
    this.index = index;
    this.part = item.part;
    this.outcome = outcomeOf(item);
    this.names = [item.name, item.glslName ?? item.name].map((name) => name.toLowerCase());
    this.text = [...this.names, item.signature, item.comment, item.reason ?? ""].join("\n").toLowerCase();

    const gist = make("span", "gist faint", item.reason ?? item.comment);
    this.summary = make("summary", "", make("span", "signature", highlighted(item.signature)), gist);
    if (this.outcome) this.summary.append(make("span", `badge ${this.outcome}`, this.outcome));
    this.element = make("details", "", this.summary);
    this.element.addEventListener("toggle", () => this.element.open && this.open());
    // The address names the function that was last opened by hand, so that it can be shared.
    this.summary.addEventListener("click", () => {
      if (!this.element.open) history.replaceState(null, "", anchors[index]);
    });
  }

  open() {
    if (this.element.childElementCount === 1) this.element.append(functionBody(this.index));
    this.element.open = true;
  }

  /**
   * Lower is better: the very name, then a name with every word, then any other match.
   * @param {string[]} words
   */
  rank(words) {
    if (words.length === 1 && this.names.includes(words[0])) return 0;
    return this.names.some((name) => words.every((word) => name.includes(word))) ? 1 : 2;
  }
}

class FunctionList {
  constructor() {
    this.rows = library.functions.map((_, index) => new FunctionRow(index));
    this.element = byId("functions", HTMLElement);
    this.search = byId("search", HTMLInputElement);
    this.part = byId("part", HTMLSelectElement);
    this.outcome = byId("outcome", HTMLSelectElement);
    /** @type {FunctionRow | undefined} The best match, open for as long as it is the best. */
    this.openedForReader = undefined;
    /** @type {FunctionRow[]} Matches that are not on the page yet. */
    this.waiting = [];
    this.nextBatch = 0;

    for (const key of /** @type {const} */ (["part", "outcome"])) {
      const values = new Set(this.rows.map((row) => row[key]));
      for (const value of values) if (value) this[key].append(new Option(value, value));
      this[key].hidden = values.size < 2;
      this[key].addEventListener("change", () => this.update());
    }
    this.search.addEventListener("input", () => {
      this.update();
      scrollTo(0, 0);
    });
    document.addEventListener("keydown", (event) => this.onKey(event));
    this.update();
  }

  update() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const [part, outcome] = [this.part.value, this.outcome.value];
    const shown = this.rows
      .filter((row) => (!part || row.part === part) && (!outcome || row.outcome === outcome))
      .filter((row) => words.every((word) => row.text.includes(word)))
      .sort((a, b) => a.rank(words) - b.rank(words));

    if (this.openedForReader) this.openedForReader.element.open = false;
    this.openedForReader = shown[0]?.element.open ? undefined : shown[0];
    this.openedForReader?.open();

    this.element.replaceChildren();
    this.waiting = [...shown];
    this.showWaiting(ROWS_AT_ONCE);
    const [some, all] = [shown, this.rows].map((list) => list.length.toLocaleString("en"));
    byId("count", HTMLElement).textContent = some === all ? all : `${some} of ${all}`;
    byId("nothing", HTMLElement).hidden = shown.length > 0;
    byId("overview", HTMLElement).hidden = words.length > 0;
  }

  /**
   * Adds some of the waiting rows now and the rest later, so that a key press is answered at once.
   * @param {number} count
   */
  showWaiting(count) {
    clearTimeout(this.nextBatch);
    for (const row of this.waiting.splice(0, count)) this.element.append(row.element);
    if (this.waiting.length > 0) this.nextBatch = setTimeout(() => this.showWaiting(ROWS_AT_ONCE), 50);
  }

  /** Opens the function that the address names. */
  followAddress() {
    const row = this.rows[anchors.indexOf(location.hash)];
    if (!row) return;
    if (!row.element.isConnected && !this.waiting.includes(row)) {
      this.search.value = this.part.value = this.outcome.value = "";
      this.update();
    }
    this.showWaiting(this.waiting.indexOf(row) + ROWS_AT_ONCE);
    row.open();
    row.summary.focus({ preventScroll: true });
    row.element.scrollIntoView();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const inSearch = event.target === this.search;
    const row = this.rows.find((row) => row.summary === event.target)?.element;
    /** @param {Element | null | undefined} element */
    const summaryOf = (element) => element?.querySelector("summary");
    let next;
    if (event.key === "/" && !inSearch) next = this.search;
    else if (inSearch && ["ArrowDown", "Enter"].includes(event.key)) next = summaryOf(this.element);
    else if (row && event.key === "ArrowDown") next = summaryOf(row.nextElementSibling);
    else if (row && event.key === "ArrowUp") next = summaryOf(row.previousElementSibling) ?? this.search;
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (next === this.search) this.search.select();
  }
}

