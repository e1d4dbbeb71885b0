// The items that the reader has ticked, to take away as one text.

class Choice {
  constructor() {
    this.edition = editions[0];
    this.element = byId("choice", HTMLElement);
    /** @type {Map<Item, HTMLInputElement>} */
    this.boxes = new Map();
  }

  /** @param {Item} item */
  box(item) {
    const anchor = this.edition.anchors.get(item) ?? "";
    const box = make("input", "");
    box.type = "checkbox";
    box.ariaLabel = `Choose ${item.signature}`;
    box.disabled = item.snippet === null;
    box.checked = !box.disabled && ticked.has(anchor);
    box.addEventListener("change", () => {
      ticked[box.checked ? "add" : "delete"](anchor);
      this.update();
    });
    this.boxes.set(item, box);
    return box;
  }

  /**
   * Forgets the boxes. Call `update` once there are new ones.
   * @param {Edition} edition
   */
  start(edition) {
    this.edition = edition;
    this.boxes.clear();
  }

  update() {
    const { edition } = this;
    changeAddress("replaceState", {});
    const items = edition.items.filter((item) => this.boxes.get(item)?.checked);
    const lacking = ticked.size - items.length;
    const text = () => edition.extract(items);
    const size = `${items.length} chosen, ${(new Blob([text()]).size / 1000).toFixed(1)} kB with all they need`;
    const clear = make("button", "", "Clear");
    clear.addEventListener("click", () => {
      ticked.clear();
      for (const box of this.boxes.values()) box.checked = false;
      this.update();
    });
    this.element.hidden = ticked.size === 0;
    this.element.replaceChildren(
      make("span", "", size + (lacking ? `; the ${edition.label} lacks ${lacking} more` : "")),
      downloadButton(`Download ${edition.label}`, `${library.name}-chosen.${edition.language}`, text),
      copyButton("Copy", text),
      clear,
    );
  }
}

