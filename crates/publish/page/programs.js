// The library's programs: one is drawn at a time, with a control for each of its properties.

class Programs {
  /** @param {ShaderDescription} shader */
  constructor(shader) {
    this.shader = shader;
    this.canvas = byId("program-canvas", HTMLCanvasElement);
    this.choice = byId("program", HTMLSelectElement);
    /** @type {Map<string, number[] | string>} Each control's value, by its property's HLSL name. */
    this.values = new Map();
    /** The chosen keyword of each set. */
    this.keywords = shader.keywords.map(() => "");
    this.isInView = false;
    this.isMoving = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const gl = this.canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
    this.stage = gl && new ProgramStage(gl);

    byId("programs", HTMLElement).hidden = false;
    // WebGL cannot encode what a shader returns in linear light, and a filter of the page's can.
    this.canvas.classList.toggle("linear", shader.colorSpace === "linear");
    this.choice.append(...Object.keys(shader.programs).sort((a, b) => shader.programs[a].order - shader.programs[b].order).map((name) => new Option(name)));
    this.choice.addEventListener("change", () => this.show());
    new IntersectionObserver((entries) => {
      const wasInView = this.isInView;
      this.isInView = entries[entries.length - 1].isIntersecting;
      if (this.isInView && !wasInView) this.animate();
    }).observe(this.canvas);
    this.show();
  }

  get program() {
    return this.shader.programs[this.choice.value];
  }

  show() {
    const { shader, program } = this;
    const uniforms = program.uniforms.map((name) => shader.uniforms[name]);
    // A shader that declares no properties gets a control for each small uniform.
    const plain = uniforms.filter(({ count }) => count <= 4).map(({ hlslName: name, count, default: numbers }) => ({
      name,
      label: name,
      kind: count ? "vector" : "texture2D",
      default: numbers ?? Array(count).fill(1),
    }));
    /** @type {ShaderProperty[]} */
    const declared = Object.values(program.properties).sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
    const properties = declared.length || shader.colorSpace === "linear" ? declared : plain;
    const controls = properties.map((property) => {
      const own = uniforms.find(({ hlslName }) => hlslName === property.name)?.default;
      return make("label", "", make("span", "", property.label || property.name), this.control(property, own));
    });
    const driven = declared.flatMap((property) => property.keywords ?? []);
    const sets = shader.keywords.flatMap((set, index) => {
      if (set.some((keyword) => driven.includes(keyword))) return [];
      const select = make("select", "", new Option("default", ""), ...set.map((keyword) => new Option(keyword)));
      select.value = this.keywords[index];
      select.addEventListener("change", () => {
        this.keywords[index] = select.value;
        this.load();
      });
      return make("label", "", make("span", "", "Keyword"), select);
    });
    byId("program-controls", HTMLElement).replaceChildren(...controls, ...sets);
    const panes = [codePane("Vertex shader", program.vertex.code), codePane("Fragment shader", program.fragment.code)];
    byId("program-code", HTMLElement).replaceChildren(make("details", "", make("summary", "", "Its GLSL"), make("div", "panes", ...panes)));
    this.load();
  }

  /**
   * @param {ShaderProperty} property
   * @param {number[] | undefined} initial Its uniform's first value, in the shader's colour space.
   */
  control({ name, kind, range, defaultTexture, default: stated = [] }, initial) {
    if (kind.startsWith("texture")) {
      const select = make("select", "", ...Object.keys(SCENE_TEXTURES).map((texture) => new Option(texture)));
      select.value = String(this.values.get(name) ?? (defaultTexture && defaultTexture in SCENE_TEXTURES ? defaultTexture : "checks"));
      select.disabled = kind !== "texture2D";
      this.values.set(name, select.value);
      select.addEventListener("change", () => this.change(name, select.value));
      return select;
    }
    const numbers = [...(initial ?? stated)];
    this.values.set(name, numbers);
    const inputs = stated.map((number, index) => {
      const input = Object.assign(make("input", ""), { type: range ? "range" : "number", step: "any", ariaLabel: `${name} ${index + 1}` });
      if (range) [input.min, input.max] = range.map(String);
      input.valueAsNumber = number;
      input.addEventListener("input", () => this.change(name, Object.assign(numbers, { [index]: input.valueAsNumber || 0 })));
      return input;
    });
    if (kind !== "color") return make("span", "", ...inputs);
    const picker = Object.assign(make("input", ""), { type: "color" });
    picker.value = `#${stated.slice(0, 3).map((channel) => Math.round(255 * Math.min(channel, 1)).toString(16).padStart(2, "0")).join("")}`;
    picker.addEventListener("input", () => {
      const channels = [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255);
      const linear = channels.map((srgb) => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4));
      this.change(name, Object.assign(numbers, this.shader.colorSpace === "linear" ? linear : channels));
    });
    return make("span", "", picker, inputs[3]);
  }

  /**
   * @param {string} name
   * @param {number[] | string} value
   */
  change(name, value) {
    this.values.set(name, value);
    if (this.program.properties[name]?.keywords) this.load();
    else this.draw();
  }

  load() {
    const driven = Object.values(this.program.properties).map(({ name, keywords }) => keywords?.[Number(this.values.get(name)?.[0])] ?? "");
    const complaint = this.stage ? this.stage.load(this.program, [...this.keywords, ...driven].filter(Boolean)) : "This browser has no WebGL 2.";
    byId("program-complaint", HTMLElement).textContent = complaint;
    this.draw();
  }

  draw() {
    this.stage?.draw(this.shader, this.program, this.values, this.isMoving ? performance.now() / 1000 : 0);
  }

  animate() {
    this.draw();
    if (this.isInView && this.isMoving) requestAnimationFrame(() => this.animate());
  }
}
