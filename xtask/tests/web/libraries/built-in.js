import * as THREE from "three";
import { extendMaterial } from "shaderport/three";
import paint from "./paint.hlsl";
import shift from "./shift.hlsl";

// It only glows, so a pixel is the shader's value.
const material = new THREE.MeshStandardMaterial({ color: 0 });
extendMaterial(material, shift, { vertex: "transformed = normal(transformed) * normal.z;" });
const values = extendMaterial(material, paint, { after: { emissivemap_fragment: "totalEmissiveRadiance = paint();" } });
const renderer = new THREE.WebGLRenderer();
renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
renderer.setSize(64, 64);
document.body.append(renderer.domElement);
const square = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
const draw = () => renderer.render(square, new THREE.OrthographicCamera(-2, 2, 2, -2, -1, 1));
draw();
Object.assign(globalThis, { values, draw, Color: THREE.Color });
