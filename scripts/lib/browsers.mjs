// Finds or installs the browsers that the tests drive. A missing one is a failure, never a skip.
import { Failure, findProgram, isProgram, log, run, runTool, succeeds } from "./process.mjs";

/** @returns {Promise<string>} the program's path */
export async function findChromium() {
  const { chromium } = await import("playwright-core");
  return findBrowser({
    setting: "SCREE_CHROMIUM",
    names: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    places: ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", chromium.executablePath()],
    debianPackage: "chromium",
    download: () => runTool("playwright-core", ["install", "chromium"]),
  });
}

/** @returns {Promise<string>} the program's path */
export function findFirefox() {
  return findBrowser({
    setting: "SCREE_FIREFOX",
    names: ["firefox-esr", "firefox"],
    places: ["/Applications/Firefox.app/Contents/MacOS/firefox"],
    debianPackage: "firefox-esr",
  });
}

/**
 * @param {{ setting: string, names: string[], places: string[], debianPackage: string, download?: () => void }} browser
 */
async function findBrowser({ setting, names, places, debianPackage, download }) {
  const chosen = process.env[setting];
  if (chosen) {
    if (!isProgram(chosen)) throw new Failure(`${setting} is ${chosen}, which is not a program`);
    return chosen;
  }
  const find = () => findProgram(...names) ?? places.find(isProgram);
  const apt = process.getuid?.() === 0 && findProgram("apt-get");
  const installers = [apt && (() => installWithApt(apt, debianPackage)), download];
  for (const install of installers) {
    if (find() || !install) continue;
    log(`installing ${debianPackage}`);
    await succeeds(install);
  }
  const path = find();
  if (path) return path;
  throw new Failure(
    `The tests need ${debianPackage}. Install it, as with "sudo apt-get install ${debianPackage}", or set ${setting} to its path.`,
  );
}

/**
 * @param {string} apt
 * @param {string} name
 */
function installWithApt(apt, name) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run(apt, ["update", "-q"], { env });
  run(apt, ["install", "-q", "-y", "--no-install-recommends", name], { env });
}
