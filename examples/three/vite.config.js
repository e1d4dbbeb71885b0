import shaderport from "shaderport/vite";

export default { plugins: [shaderport()] };
