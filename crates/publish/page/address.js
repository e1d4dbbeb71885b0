// The address holds all that the page shows, so that Back, a reload and a shared link agree.

/**
 * @typedef {object} Address Each is "" by default. All but the anchor stand in the query.
 * @property {string} target The edition's language.
 * @property {string} q The search.
 * @property {string} kind
 * @property {string} part
 * @property {string} verdict
 * @property {string} anchor The open item.
 */

const NO_FILTERS = { q: "", kind: "", part: "", verdict: "" };

/** @returns {Address} */
function readAddress() {
  const query = new URLSearchParams(location.search);
  /** @param {string} key */
  const get = (key) => query.get(key) ?? "";
  // Unlike decodeURIComponent, this leaves a broken escape as it is.
  const anchor = new URLSearchParams(`a=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("a") ?? "";
  return { target: get("target"), q: get("q"), kind: get("kind"), part: get("part"), verdict: get("verdict"), anchor };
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
  history[how](null, "", url);
  chooseWhoScrolls();
}

/** The browser would restore an offset, but rows out of view have only estimated heights. */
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

