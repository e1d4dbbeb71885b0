import * as THREE from "three";
import { createMaterial } from "shaderport/three";
import pane from "./Pane.shader";

const map = new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255, 51, 255, 255, 255), 2, 1);
map.needsUpdate = true;
const material = createMaterial(pane, { _MainTex: map });
const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
mesh.position.x = 1;
const sun = new THREE.DirectionalLight("white", Math.PI);
sun.position.set(0, 4, 3);
const scene = new THREE.Scene().add(mesh, sun, new THREE.AmbientLight("white", 0.2 * Math.PI));
scene.background = new THREE.Color("#640000");

const renderer = new THREE.WebGLRenderer();
renderer.setSize(64, 64);
document.body.append(renderer.domElement);
const draw = () => renderer.render(scene, new THREE.OrthographicCamera(-2, 2, 2, -2, -1, 1));
Object.assign(globalThis, { material, draw });
