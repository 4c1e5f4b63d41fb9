import { find } from "./dom.js";

const [bar, panel, footer] = [find("#scenes"), find("#panel"), find("footer")];
/** A phone, either way up, as in style.css. */
const [upright, sideways] = [matchMedia("(max-width: 560px)"), matchMedia("(max-height: 480px)")];

/** The shares of the screen that the controls hide. On a large screen they lie beside the scene. */
export function margins(): { top: number; bottom: number; left: number } {
  if (!upright.matches && !sideways.matches) return { top: 0, bottom: 0, left: 0 };
  const share = (pixels: number, whole = innerHeight) => Math.min(pixels / whole, 0.4);
  const { right, bottom } = panel.getBoundingClientRect();
  if (upright.matches) return { top: share(bottom), bottom: share(footer.offsetHeight), left: 0 };
  return { top: share(bar.getBoundingClientRect().bottom), bottom: 0, left: share(right, innerWidth) };
}
