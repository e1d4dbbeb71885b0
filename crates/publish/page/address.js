// The address holds all that the page shows, so that Back, a reload and a shared link agree.
// The language and the ticks are the reader's choices and not steps, so Back leaves them as they are.

/**
 * @typedef {object} Address Each field is "" by default. All but the anchor stand in the query.
 * @property {string} target The edition's language.
 * @property {string} q The search.
 * @property {string} kind
 * @property {string} part
 * @property {string} verdict
 * @property {string} preview The number of the enlarged preview, from 1.
 * @property {string} anchor The open item.
 */

/** @type {Set<string>} The anchors of the ticked items. They are kept beside the address, which would grow too long. */
const ticked = new Set(history.state?.ticked);

const NO_FILTERS = { q: "", kind: "", part: "", verdict: "" };

/** @returns {Address} */
function readAddress() {
  const query = new URLSearchParams(location.search);
  /** @param {string} key */
  const get = (key) => query.get(key) ?? "";
  // Unlike decodeURIComponent, this leaves a broken escape as it is.
  const anchor = new URLSearchParams(`a=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("a") ?? "";
  const [target, q, kind, part, verdict, preview] = ["target", "q", "kind", "part", "verdict", "preview"].map(get);
  return { target, q, kind, part, verdict, preview, anchor };
}

/** @param {string} anchor */
function hashOf(anchor) {
  return anchor && `#${encodeURI(anchor)}`;
}

/**
 * @param {"pushState" | "replaceState"} how Whether Back returns to the present address.
 * @param {Partial<Address>} changes
 */
function changeAddress(how, changes) {
  const { anchor, ...fields } = { ...readAddress(), ...changes };
  const url = new URL(location.href);
  url.search = new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString();
  url.hash = hashOf(anchor);
  const opened = how === "pushState" ? Object.keys(changes).join() : history.state?.opened;
  history[how]({ opened, ticked: [...ticked] }, "", url);
  chooseWhoScrolls();
}

/**
 * Takes an item or a preview out of the address. The step that opened it goes too, as it would now do nothing.
 * @param {"anchor" | "preview"} key
 */
function closeInAddress(key) {
  changeAddress("replaceState", { [key]: "" });
  if (history.state.opened !== key) return;
  const top = scrollY;
  addEventListener("popstate", () => requestAnimationFrame(() => scrollTo(0, top)), { once: true });
  history.back();
}

/** Keeps the browser from restoring a scroll offset where an item is open: rows out of view have only estimated heights. */
function chooseWhoScrolls() {
  history.scrollRestoration = location.hash ? "manual" : "auto";
}

/**
 * A line of links, or nothing when there are none. Overloads are told apart by their parameters.
 * @param {string} label
 * @param {Edition} edition
 * @param {Item[]} items
 */
function itemLinks(label, edition, items) {
  const links = items.map((item) => {
    const isOverloaded = items.some((other) => other !== item && other.name === item.name);
    const parameters = item.signature.slice(item.signature.indexOf("(", item.signature.indexOf(" ")));
    const link = make("a", "", isOverloaded ? item.name + parameters : item.name);
    link.href = hashOf(edition.anchors.get(item) ?? "");
    link.title = item.signature;
    return link;
  });
  return links.length ? [make("p", "links", make("span", "faint", label), ...links)] : [];
}

