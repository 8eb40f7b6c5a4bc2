import { generateClient } from "./build-steps.mjs";
import { installDependencies } from "./install.mjs";

await installDependencies();
await generateClient();
