import { launch } from "./launch.mjs";

const [source, ...args] = process.argv.slice(2);
if (!source) throw new Error("Name the TypeScript file to run.");
await launch(source, args);
