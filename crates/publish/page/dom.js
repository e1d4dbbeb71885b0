// Finding and making elements. A string always becomes a text node, never markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A button that puts text on the clipboard, and says whether it did.
 * @param {string} label
 * @param {() => string} text
 */
function copyButton(label, text) {
  const button = make("button", "copy", label);
  button.type = "button";
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard, so the reader gets the text to copy.
      const area = make("textarea", "", text());
      area.readOnly = true;
      area.ariaLabel = "Text to copy";
      const holder = button.closest("figure");
      holder?.querySelector("textarea")?.remove();
      holder?.append(area);
      area.focus();
      area.select();
      button.textContent = "Selected below";
    }
    setTimeout(() => (button.textContent = label), 2000);
  });
  return button;
}

/**
 * A button that saves text as a file.
 * @param {string} label
 * @param {string} file
 * @param {() => string} text
 */
function downloadButton(label, file, text) {
  const button = make("button", "download", label);
  button.type = "button";
  button.addEventListener("click", () => {
    const link = make("a", "");
    link.download = file;
    // As plain text, a browser would add ".txt" to the name.
    link.href = URL.createObjectURL(new Blob([text()], { type: "application/octet-stream" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
  return button;
}

