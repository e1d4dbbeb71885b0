// Draws every preview through one WebGL 2 context, because a browser allows a page only a few.

/** One triangle that covers the canvas. */
const VERTEX_SHADER = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

/**
 * A linked program, or else the compiler's complaint.
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} sources The vertex shader, then the fragment shader.
 */
function link(gl, ...sources) {
  const program = /** @type {WebGLProgram} */ (gl.createProgram());
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  return shaders.map((shader) => gl.getShaderInfoLog(shader)).join("") || gl.getProgramInfoLog(program) || "It does not compile.";
}

class Renderer {
  /** Makes a renderer, or returns null where the browser has no WebGL 2. */
  static create() {
    const canvas = make("canvas", "");
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, premultipliedAlpha: false });
    return gl && new Renderer(canvas, gl);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   */
  constructor(canvas, gl) {
    this.canvas = canvas;
    this.gl = gl;
    /** @type {Map<Preview, WebGLProgram | string>} A string is the compiler's complaint. */
    this.programs = new Map();
    canvas.addEventListener("webglcontextlost", (event) => {
      // This asks the browser to restore the context.
      event.preventDefault();
      this.programs.clear();
    });
  }

  /**
   * Draws a preview onto a square 2D canvas. Returns the compiler's complaint, if it has one.
   * @param {Preview} preview
   * @param {HTMLCanvasElement} target
   * @param {number} time
   */
  draw(preview, target, time) {
    const { gl, canvas } = this;
    const program = this.programs.get(preview) ?? link(gl, VERTEX_SHADER, preview.shader);
    this.programs.set(preview, program);
    if (typeof program === "string") return program;
    const side = target.width;
    if (canvas.width !== side || canvas.height !== side) canvas.width = canvas.height = side;
    gl.viewport(0, 0, side, side);
    gl.useProgram(program);
    gl.uniform2f(gl.getUniformLocation(program, "shaderport_frame"), side, time);
    // A preview that discards must not show the one drawn before it.
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const flat = target.getContext("2d");
    flat?.clearRect(0, 0, side, side);
    flat?.drawImage(canvas, 0, 0);
    return null;
  }
}

