// One row of the list. It gets its code only when it first opens.

/**
 * A declaration without the comment above it, which the page shows as prose, and without the
 * indentation that it has inside a namespace or a struct.
 * @param {string} source
 */
function bare(source) {
  const lines = source.replace(/^((?:#if.*\n)*)(?:[ \t]*\/\/.*\n)+/, "$1").split("\n");
  const margin = /^[ \t]*/.exec(lines[lines.length - 1])?.[0] ?? "";
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join("\n");
}

/**
 * @param {Edition} edition
 * @param {Item} item
 */
function itemBody(edition, item) {
  const body = make("div", "body");
  if (item.comment) body.append(make("p", "comment", item.comment));
  if (item.facts.length) body.append(make("p", "facts", item.facts.join(" ")));
  if (item.reason) body.append(make("p", "reason", make("b", "", `Not in the ${edition.label}: `), item.reason));
  const place = make("span", "faint place", item.place);
  const panes = item.hlsl ? [codePane("HLSL", bare(item.hlsl), place)] : [];
  if (item.snippet !== null) {
    const file = make("span", "faint place", edition.parts.find((part) => part.name === item.part)?.file ?? "");
    const copy = copyButton("Copy with all it needs", () => edition.extract([item]));
    panes.push(codePane(edition.label, bare(edition.snippets[item.snippet].text), file, copy));
  }
  body.append(panes.length ? make("div", "panes", ...panes) : place);
  if (item.verdict) {
    const { word, detail } = item.verdict;
    body.append(make("p", "verdict", make("span", "faint", "Verdict"), detail, make("span", "faint", OUTCOMES[word])));
  }
  const used = edition.usedBy(item);
  body.append(
    ...itemLinks("Caused by", edition, item.cause === null ? [] : [edition.items[item.cause]]),
    ...itemLinks("Calls", edition, used.filter(({ kind }) => kind === "function")),
    ...itemLinks("Uses", edition, used.filter(({ kind }) => kind === "struct" || kind === "constant")),
    ...itemLinks("Uniforms", edition, item.uniforms.map((index) => edition.items[index])),
  );
  return body;
}

/**
 * Lets a signature wrap after `(` and `::`, so that a narrow screen need not break a word.
 * @param {HTMLElement} code
 */
function breakable(code) {
  for (const text of [...code.childNodes].filter((node) => node instanceof Text)) {
    text.replaceWith(...text.data.split(/(?<=\(|::)/).flatMap((piece) => (/[(:]$/.test(piece) ? [piece, make("wbr", "")] : piece)));
  }
  return code;
}

class Row {
  /**
   * @param {Edition} edition
   * @param {Item} item
   * @param {HTMLInputElement} box
   */
  constructor(edition, item, box) {
    this.edition = edition;
    this.item = item;
    this.anchor = edition.anchors.get(item) ?? "";
    this.kind = item.kind;
    this.part = item.part;
    this.verdict = outcomeOf(item);
    this.names = [item.name, item.translatedName ?? item.name].map((name) => name.toLowerCase());
    const used = [...edition.usedBy(item), ...item.uniforms.map((index) => edition.items[index])];
    const globals = used.filter(({ kind }) => kind !== "function").map(({ name }) => name);
    const { signature, translatedSignature, comment, reason } = item;
    this.text = [...this.names, signature, translatedSignature, comment, reason, this.verdict, ...globals].join("\n").toLowerCase();

    const gist = make("span", "gist faint", reason ?? comment);
    this.summary = make("summary", "", make("span", "signature", breakable(highlighted(signature))), gist);
    if (this.verdict) {
      const badge = make("span", `badge ${this.verdict}`, this.verdict);
      badge.title = OUTCOMES[this.verdict];
      this.summary.append(badge);
    }
    this.details = make("details", "", this.summary);
    this.details.addEventListener("toggle", () => this.details.open && this.open());
    this.element = make("div", "row", make("label", "", box), this.details);
  }

  open() {
    if (this.details.childElementCount === 1) this.details.append(itemBody(this.edition, this.item));
    this.details.open = true;
  }
}
