import { find } from "./dom.js";

const [bar, panel, footer] = [find("#scenes"), find("#panel"), find("footer")];
/** A phone, either way up, as in style.css. */
const [upright, sideways] = [matchMedia("(max-width: 560px)"), matchMedia("(max-height: 480px)")];

/** The shares of the screen's height that the controls hide. On a large screen they lie beside the scene. */
export function margins(): { top: number; bottom: number } {
  const share = (pixels: number) => Math.min(pixels / innerHeight, 0.4);
  if (!upright.matches)
    return { top: sideways.matches ? share(bar.getBoundingClientRect().bottom) : 0, bottom: 0 };
  return { top: share(panel.getBoundingClientRect().bottom), bottom: share(footer.offsetHeight) };
}
