import * as THREE from "three";
import { createMaterial } from "shaderport/three";
import water from "./Water.shader";
import foam from "./foam.png";

const material = createMaterial(water, { _Foam: await new THREE.TextureLoader().loadAsync(foam) });
const sea = new THREE.Mesh(new THREE.PlaneGeometry(12, 12, 160, 160).rotateX(-Math.PI / 2), material);
const rock = new THREE.Mesh(new THREE.IcosahedronGeometry(1.2), new THREE.MeshStandardMaterial({ color: "tan" }));
const sun = new THREE.DirectionalLight("white", 3);
sun.position.set(2, 3, -4);
const scene = new THREE.Scene().add(sea, rock, sun, new THREE.AmbientLight("white", 0.8));
scene.background = new THREE.Color("#0b1626");

const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight);
camera.position.set(0, 3.5, 6);
camera.lookAt(0, 0, 0);
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
renderer.setAnimationLoop(() => renderer.render(scene, camera));
