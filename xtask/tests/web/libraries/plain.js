import library from "./paint.hlsl";

const gl = /** @type {WebGL2RenderingContext} */ (document.body.appendChild(document.createElement("canvas")).getContext("webgl2"));
const program = gl.createProgram();
const stages = new Map([
  [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"],
  [gl.FRAGMENT_SHADER, `${library.code}\nout vec4 color;\nvoid main() { color = vec4(paint(), 1.0); }`],
]);
for (const [stage, code] of stages) {
  const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
  gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${code}`);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
library.setDefaults(gl, program);
gl.drawArrays(gl.TRIANGLES, 0, 3);
