// The previews. Only those in view are compiled and drawn.

/** Where drawing is slow, previews take turns, so that typing and scrolling stay smooth. */
const FRAME_BUDGET_MS = 8;
const LARGEST_SIDE = 720;

class Gallery {
  constructor() {
    this.renderer = Renderer.create();
    this.dialog = byId("zoom", HTMLDialogElement);
    this.zoom = byId("zoom-canvas", HTMLCanvasElement);
    /** @type {Map<HTMLCanvasElement, Preview>} */
    this.previews = new Map();
    /** @type {Set<HTMLCanvasElement>} */
    this.inView = new Set();
    /** @type {Set<HTMLCanvasElement>} The canvases that wait for their turn to be drawn. */
    this.due = new Set();
    this.time = 0;
    /** @type {number | null} When the last frame began, or null when none has been asked for. */
    this.lastFrame = null;
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;

    this.observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        this.inView[isIntersecting ? "add" : "delete"](/** @type {HTMLCanvasElement} */ (target));
      }
      this.redraw();
    });
    this.observer.observe(this.zoom);
    byId("previews", HTMLElement).append(...library.previews.map((preview) => this.card(preview)));
    byId("gallery", HTMLElement).hidden = false;

    const pause = byId("pause", HTMLButtonElement);
    const label = () => (pause.textContent = this.playing ? "Pause" : "Play");
    label();
    pause.addEventListener("click", () => {
      this.playing = !this.playing;
      label();
      this.redraw();
    });
    if (!this.renderer) {
      pause.hidden = true;
      byId("gallery-note", HTMLElement).textContent = "This browser has no WebGL 2 to draw them with";
    }
    this.renderer?.canvas.addEventListener("webglcontextrestored", () => this.redraw());
    addEventListener("resize", () => this.redraw());
    this.dialog.addEventListener("click", (event) => {
      if (event.target === this.dialog) this.dialog.close();
      // The step that opened the preview stays, so Back from the function returns to it.
      if (event.target instanceof HTMLAnchorElement) {
        event.preventDefault();
        changeAddress("pushState", { preview: "", anchor: decodeURI(event.target.hash.slice(1)) });
        followAddress();
      }
    });
    this.dialog.addEventListener("close", () => {
      if (readAddress().preview && !this.dialog.open) closeInAddress("preview");
      this.redraw();
    });
  }

  /** @param {Preview} preview */
  card(preview) {
    const canvas = make("canvas", "");
    canvas.width = canvas.height = 1;
    this.previews.set(canvas, preview);
    this.observer.observe(canvas);
    const card = make("button", "card", canvas, make("span", "", preview.title));
    card.type = "button";
    card.addEventListener("click", () => {
      changeAddress("pushState", { preview: String(library.previews.indexOf(preview) + 1) });
      this.enlarge(preview);
    });
    return card;
  }

  /** @param {Preview | undefined} preview With none, the preview that is open is closed. */
  enlarge(preview) {
    if (!preview) return this.dialog.close();
    if (this.dialog.open && this.previews.get(this.zoom) === preview) return;
    const glsl = editionIn("glsl");
    const links = itemLinks("Uses", glsl, glsl.itemsOf(preview.calls));
    byId("zoom-title", HTMLElement).textContent = preview.title;
    byId("zoom-body", HTMLElement).replaceChildren(codePane("GLSL", preview.source), ...links);
    this.previews.set(this.zoom, preview);
    this.zoom.width = this.zoom.height = 1;
    this.dialog.showModal();
  }

  /** Gives a turn to each preview that the reader can see. */
  redraw() {
    this.due = new Set(this.dialog.open ? [this.zoom] : this.inView);
    if (this.lastFrame !== null || this.due.size === 0) return;
    this.lastFrame = performance.now();
    requestAnimationFrame(() => this.frame());
  }

  frame() {
    if (!this.renderer || this.renderer.gl.isContextLost()) {
      this.lastFrame = null;
      return;
    }
    const start = performance.now();
    if (this.playing) this.time += (start - (this.lastFrame ?? start)) / 1000;
    for (const canvas of this.due) {
      this.due.delete(canvas);
      this.draw(this.renderer, canvas);
      if (performance.now() - start > FRAME_BUDGET_MS) break;
    }
    if (this.due.size === 0 && this.playing) this.redraw();
    this.lastFrame = this.due.size > 0 ? start : null;
    if (this.due.size > 0) requestAnimationFrame(() => this.frame());
  }

  /**
   * @param {Renderer} renderer
   * @param {HTMLCanvasElement} canvas
   */
  draw(renderer, canvas) {
    const preview = this.previews.get(canvas);
    const side = Math.min(Math.round(canvas.clientWidth * devicePixelRatio), LARGEST_SIDE);
    if (!preview || side === 0) return;
    if (canvas.width !== side) canvas.width = canvas.height = side;
    const complaint = renderer.draw(preview, canvas, this.time);
    if (complaint === null || canvas === this.zoom) return;
    console.error(`preview "${preview.title}": ${complaint}`);
    canvas.replaceWith(make("samp", "", complaint));
  }
}

