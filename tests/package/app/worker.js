import { createPhysics } from "scree-physics";
import { probe } from "./probe.js";

self.onmessage = ({ data }) => probe(createPhysics, data).then(postMessage, postMessage);
