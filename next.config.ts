import type { NextConfig } from "next";
import { dependencies } from "./package.json";

// Only the build and `dev` read this file: cli/web/next.ts serves from the configuration that the build saved.
// The security headers depend on the portal's settings, so the web server sets them: cli/web/security-headers.ts.

const USED_BY_PAGES = ["colord", "luxon", "next", "react", "react-dom", "use-intl", "zod"];

const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  // Route handlers load the same copies as the rest of the process. Prisma would take another copy's SQL for a value.
  serverExternalPackages: Object.keys(dependencies).filter((name) => !USED_BY_PAGES.includes(name)),
  // Even with the optimiser off, a request to it would make Next create a cache folder.
  images: { unoptimized: true, maximumDiskCacheSize: 0 },
  experimental: {
    // The package's folder may be read-only, and Next would cache the icon there.
    isrFlushToDisk: false,
    // Or the first call would wait for every page and handler to load.
    preloadEntriesOnStart: false,
  },
  // Or Next looks for a lockfile in the folders above, and takes an application around Chasqui for part of it.
  outputFileTracingRoot: __dirname,
  // `npm test` runs tsc over the product's code, though not over tests or e2e.
  typescript: { ignoreBuildErrors: true },
};

export default config;
