import { findOrInstall, locateProgram, type InstallConsent } from "@/cli/system-packages";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

export async function findChromium(consent: InstallConsent): Promise<string> {
  const chosen = process.env.CHROMIUM_PATH;
  if (chosen) {
    const path = locateProgram(chosen);
    if (!path) throw new Error(`CHROMIUM_PATH must name a program, and ${chosen} is not one.`);
    return path;
  }
  const missing = "The browser tests need Chromium or Chrome. None was found, and CHROMIUM_PATH names none.";
  return findOrInstall({ name: "Chromium", find: () => NAMES.map(locateProgram).find(Boolean), missing }, consent);
}
