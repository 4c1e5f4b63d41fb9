"use client";

import { useEffect } from "react";
import { createPhysics } from "scree-physics";
import { probe } from "../probe.js";

export default function Page() {
  useEffect(() => {
    globalThis.probe = (options) => probe(createPhysics, options);
  }, []);
  return <p>Scree</p>;
}
