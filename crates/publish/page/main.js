// Fills the page, and keeps it in step with the address.

const overview = new Overview();
const list = new List();
/** @type {Edition | undefined} */
let shownEdition;
const gallery = library.previews.length > 0 ? new Gallery() : undefined;

/** @param {Edition} edition */
function targetOf(edition) {
  return edition === editions[0] ? "" : edition.language;
}

const targetButtons = editions.map((edition) => {
  const button = make("button", "", edition.label);
  button.addEventListener("click", () => {
    const anchor = (list.named || scrollY > 0 ? (list.beingRead() ?? list.named)?.anchor : "") ?? "";
    // A name that only one language has would lead back to that language.
    changeAddress("replaceState", { target: targetOf(edition), anchor: edition.find(anchor) ? anchor : "" });
    followAddress();
  });
  return button;
});

function followAddress() {
  const { target, preview, anchor } = readAddress();
  const asked = editionIn(target);
  const edition = (anchor && [asked, ...editions].find((edition) => edition.find(anchor))) || asked;
  if (edition !== asked) changeAddress("replaceState", { target: targetOf(edition) });
  if (edition !== shownEdition) {
    shownEdition = edition;
    targetButtons.forEach((button, index) => (button.ariaPressed = String(editions[index] === edition)));
    overview.show(edition);
    list.fill(edition);
  }
  chooseWhoScrolls();
  const item = edition.find(anchor);
  gallery?.enlarge(library.previews[Number(preview) - 1]);
  list.show(item);
  if (anchor && !item) {
    const message = byId("message", HTMLElement);
    message.textContent = `This library has nothing named “${anchor}”. Try the search.`;
    message.hidden = false;
    scrollTo(0, 0);
  }
}

byId("targets", HTMLElement).append(...targetButtons);
byId("targets", HTMLElement).hidden = editions.length < 2;
new ResizeObserver(([{ contentRect }]) => {
  document.body.style.setProperty("--title-height", `${contentRect.height}px`);
}).observe(byId("title", HTMLElement));
if (library.shader) new Programs(library.shader);
followAddress();
addEventListener("popstate", () => changeAddress("replaceState", { target: targetOf(shownEdition ?? editions[0]) }));
// The last two events come after the browser's own jump, which an item called "count" or "search" causes.
for (const event of ["popstate", "hashchange", "load"]) addEventListener(event, followAddress);
// A link to the address that the page already has fires no event of its own.
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.href === location.href) followAddress();
});
