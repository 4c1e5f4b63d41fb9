// npx vite examples/react
import { type ComponentType, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import App from "./app.js";

const root = createRoot(document.querySelector("#root") as HTMLElement);
const show = (Shown: ComponentType) =>
  root.render(
    <StrictMode>
      <Shown />
    </StrictMode>,
  );

show(App);
// Hot reloading with no plugin. With @vitejs/plugin-react, leave this out.
import.meta.hot?.accept("./app.js", (changed) => changed && show(changed.default));
