// What stands above the list: the library's facts, and how to get it.

/**
 * An archive's install command. Served over the web, it needs no download first.
 * @param {Archive} archive
 * @param {string} page The page's URL.
 */
function installCommand({ install, file, takesUrl }, page) {
  const url = URL.canParse(file, page) ? new URL(file, page).href : "";
  const needsNoQuotes = /^https?:[\w:/.%~-]+$/.test(url);
  return takesUrl && needsNoQuotes ? install.replace(file, url) : install;
}

class Overview {
  constructor() {
    this.edition = editions[0];
    byId("name", HTMLElement).textContent = library.name;
    byId("version", HTMLElement).textContent = library.version;
    byId("description", HTMLElement).textContent = library.description;
    this.installer = byId("installer", HTMLSelectElement);
    this.installer.append(...library.archives.map((archive) => new Option(archive.installer)));
    this.installer.hidden = library.archives.length === 0;
    this.installer.addEventListener("change", () => this.showInstall());
  }

  /** @param {Edition} edition */
  show(edition) {
    this.edition = edition;
    this.showFacts();
    this.showInstall();
    this.showDownloads();
  }

  showFacts() {
    const { items, parts, dialect } = this.edition;
    const outcomes = items.filter((item) => item.kind === "function").map(outcomeOf);
    /** @param {string} word */
    const tally = (word) => outcomes.filter((outcome) => outcome === word).length;
    const some = tally("skipped") ? `${(outcomes.length - tally("skipped")).toLocaleString("en")} of ` : "";
    const size = `${some}${counted(outcomes.length, "function")} translated, in ${counted(parts.length, "part")} of ${dialect}`;
    byId("facts", HTMLElement).textContent = [size, library.license].filter(Boolean).join(" · ");
    const tallies = Object.keys(OUTCOMES).filter(tally).map((word) => {
      const badge = make("span", `badge ${word}`, `${tally(word).toLocaleString("en")} ${word}`);
      return make("li", "", badge, make("span", "faint", OUTCOMES[word]));
    });
    byId("tallies", HTMLElement).replaceChildren(...tallies);
  }

  showInstall() {
    const archive = library.archives[this.installer.selectedIndex];
    if (!archive) return;
    const link = make("a", "place", archive.file);
    link.href = link.download = archive.file;
    const install = installCommand(archive, location.href);
    const imports = archive.imports[editions.indexOf(this.edition)];
    byId("install", HTMLElement).replaceChildren(
      pane("Install", [make("code", "", install)], link, copyButton("Copy", () => install)),
      codePane("Import", imports, copyButton("Copy", () => imports)),
    );
  }

  showDownloads() {
    const { licenseText } = library;
    const downloads = this.edition.parts.map(({ file, text, dependencies }) => {
      const after = dependencies.length ? [make("span", "faint", `after ${dependencies.join(", ")}`)] : [];
      return make("span", "part", downloadButton(file, file, () => text), ...after);
    });
    if (licenseText) downloads.push(make("span", "part", downloadButton("LICENSE", "LICENSE", () => licenseText)));
    const hint = make("span", "faint", "· Or tick functions below, to get only those.");
    byId("downloads", HTMLElement).replaceChildren(make("span", "faint", "Download"), ...downloads, hint);
    const uniforms = this.edition.items.filter((item) => item.kind === "uniform");
    byId("uniforms", HTMLElement).replaceChildren(...itemLinks("Uniforms", this.edition, uniforms));
  }
}

