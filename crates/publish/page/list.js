// The list and its search. What the reader does changes the address, and the list follows that.

const ROWS_AT_ONCE = 200;
const FILTERS = /** @type {const} */ (["kind", "part", "verdict"]);

class List {
  constructor() {
    this.choice = new Choice();
    this.element = byId("functions", HTMLElement);
    this.search = byId("search", HTMLInputElement);
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Row[]} The rows that match, the best first. */
    this.matches = [];
    /** How many of the matches are on the page. */
    this.placed = 0;
    this.nextBatch = 0;
    /** @type {string | undefined} The filters that `matches` is for. */
    this.filters = undefined;
    /** @type {Row | undefined} The best match, open for as long as it is the best. */
    this.openedForReader = undefined;
    /** @type {Row | undefined} The row that the address names. */
    this.named = undefined;

    for (const key of FILTERS) {
      const select = byId(key, HTMLSelectElement);
      select.addEventListener("change", () => this.changeFilters({ [key]: select.value }));
    }
    this.search.addEventListener("input", () => {
      this.changeFilters({ q: this.search.value });
      scrollTo(0, 0);
    });
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {Edition} edition */
  fill(edition) {
    const open = this.rows.filter((row) => row.details.open && row !== this.openedForReader).map((row) => row.anchor);
    this.choice.start(edition);
    this.rows = edition.items.map((item) => new Row(edition, item, this.choice.box(item)));
    this.choice.update();
    for (const row of this.rows) row.summary.addEventListener("click", (event) => this.onActivate(row, event));
    for (const row of this.rows) if (open.includes(row.anchor)) row.open();
    this.filters = undefined;
    for (const key of FILTERS) {
      const select = byId(key, HTMLSelectElement);
      const values = new Set(this.rows.map((row) => row[key]));
      select.length = 1;
      for (const value of values) if (value) select.append(new Option(key === "kind" ? `${value}s` : value, value));
      select.hidden = select.length < (key === "verdict" ? 2 : 3);
    }
  }

  /** The open row that is highest in the window, if one is in view. */
  beingRead() {
    return this.matches.find((row) => {
      const { top, bottom } = row.details.open ? row.element.getBoundingClientRect() : new DOMRect();
      return bottom > 0 && top < innerHeight;
    });
  }

  /** @param {Partial<Address>} changes */
  changeFilters(changes) {
    // One search is one step of the history, however many keys it took.
    const { q, anchor } = readAddress();
    changeAddress(q && !anchor ? "replaceState" : "pushState", { ...changes, anchor: "" });
    this.show(undefined);
  }

  /**
   * Shows what the address's filters let through, with this item open and in view.
   * @param {Item | undefined} item
   */
  show(item) {
    const row = this.rows.find((row) => row.item === item);
    if (!row && this.named && this.named !== this.openedForReader) this.named.details.open = false;
    this.named = row;
    this.filter();
    if (!row) return;
    if (!this.matches.includes(row)) {
      // Only functions are listed without a search.
      changeAddress("replaceState", { ...NO_FILTERS, q: row.kind === "function" ? "" : row.item.name });
      this.filter();
    }
    this.place(this.matches.indexOf(row) + ROWS_AT_ONCE);
    row.open();
    row.summary.focus({ preventScroll: true });
    row.element.scrollIntoView();
  }

  filter() {
    const address = readAddress();
    const filters = JSON.stringify({ ...address, preview: "", anchor: "" });
    byId("message", HTMLElement).hidden = true;
    if (filters === this.filters) return;
    this.filters = filters;
    if (this.search.value !== address.q) this.search.value = address.q;
    for (const key of FILTERS) byId(key, HTMLSelectElement).value = address[key];

    const words = address.q.toLowerCase().split(/\s+/).filter(Boolean);
    const kind = address.kind || (words.length ? "" : "function");
    const candidates = this.rows.filter((row) => !kind || row.kind === kind);
    const found = candidates
      .filter((row) => FILTERS.every((key) => !address[key] || row[key] === address[key]))
      .filter((row) => words.every((word) => row.text.includes(word)));
    this.matches = words.length ? bestFirst(found, words) : found;

    const [best] = this.matches;
    if (this.openedForReader) this.openedForReader.details.open = false;
    this.openedForReader = this.named || best?.details.open ? undefined : best;
    this.openedForReader?.open();

    this.element.replaceChildren();
    this.placed = 0;
    this.place(ROWS_AT_ONCE);
    const [some, all] = [this.matches, candidates].map((list) => list.length.toLocaleString("en"));
    byId("functions-title", HTMLElement).textContent = kind ? `${kind}s` : "Results";
    byId("count", HTMLElement).textContent = some === all ? all : `${some} of ${all}`;
    byId("nothing", HTMLElement).hidden = this.matches.length > 0;
    byId("overview", HTMLElement).hidden = words.length > 0;
  }

  /**
   * Puts this many matches on the page now and the rest later, so that a key press is answered at once.
   * @param {number} count
   */
  place(count) {
    clearTimeout(this.nextBatch);
    for (const row of this.matches.slice(this.placed, count)) this.element.append(row.element);
    this.placed = Math.max(this.placed, count);
    if (this.placed < this.matches.length) this.nextBatch = setTimeout(() => this.place(this.placed + ROWS_AT_ONCE), 50);
  }

  /**
   * Opens a row and puts it in the address, from which one Back returns to the list.
   * @param {Row} row
   */
  name(row) {
    changeAddress(readAddress().anchor ? "replaceState" : "pushState", { anchor: row.anchor });
    byId("message", HTMLElement).hidden = true;
    this.named = row;
    row.open();
  }

  /**
   * @param {Row} row
   * @param {MouseEvent} event
   */
  onActivate(row, event) {
    // Enter on the best match asks for it, although it is open already.
    const isAskedFor = event.detail === 0 && row === this.openedForReader && row !== this.named;
    if (!row.details.open || isAskedFor) {
      event.preventDefault();
      this.name(row);
    } else if (row === this.named) {
      this.named = undefined;
      closeInAddress("anchor");
    }
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const inSearch = event.target === this.search;
    const at = this.matches.findIndex((row) => row.summary === event.target);
    const [best] = this.matches;
    let next;
    if (event.key === "/" && !inSearch) next = this.search;
    else if (inSearch && event.key === "Enter") next = best?.summary;
    else if ((inSearch || at >= 0) && event.key === "ArrowDown") next = this.matches[at + 1]?.summary;
    else if (at >= 0 && event.key === "ArrowUp") next = this.matches[at - 1]?.summary ?? this.search;
    if (!next) return;
    event.preventDefault();
    if (event.key === "Enter") this.name(best);
    next.focus();
    if (next === this.search) this.search.select();
  }
}

