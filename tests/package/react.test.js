import { createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, openPage } from "../browser/support/browser.js";
import { createExampleProject, expectExampleToWork, SCREEN } from "./react-example.js";

test("the React example runs under Vite, and five StrictMode mounts and a hot reload leak nothing", async () => {
  const project = await createExampleProject();
  onTestFinished(() => project.remove());
  const server = await createServer({
    root: project.folder,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, server.resolvedUrls.local[0], SCREEN);
  await expectExampleToWork(page, project, "app.tsx");
  expect(errors).toEqual([]);
});
