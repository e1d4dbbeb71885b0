// Fills the page.

function showFacts() {
  byId("name", HTMLElement).textContent = library.name;
  byId("version", HTMLElement).textContent = library.version;
  byId("description", HTMLElement).textContent = library.description;
  const outcomes = library.functions.map(outcomeOf);
  /** @param {string} word */
  const tally = (word) => outcomes.filter((outcome) => outcome === word).length;
  const translated = counted(outcomes.length - tally("skipped"), "function");
  const facts = byId("facts", HTMLElement);
  facts.append(make("span", "", `${translated} in ${counted(library.parts.length, "part")} of GLSL ES 3.00`));
  if (library.license) facts.append(make("span", "", library.license));
  for (const word of ["exact", "close", "differs", "unchecked", "skipped"].filter(tally)) {
    facts.append(make("span", `badge ${word}`, `${tally(word).toLocaleString("en")} ${word}`));
  }
}

showFacts();
if (library.previews.length > 0) new Gallery();
const functionList = new FunctionList();
functionList.followAddress();
addEventListener("hashchange", () => functionList.followAddress());
// A link to the address that the page already has fires no event of its own.
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.hash === location.hash) functionList.followAddress();
});
