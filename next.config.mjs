// Not TypeScript, which Next would need its compiler to read each time that it starts to serve pages.
// The security headers depend on the portal's settings, so the web server sets them: cli/web/security-headers.ts.

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // Even with the optimiser off, a request to it would make Next create a cache folder.
  images: { unoptimized: true, maximumDiskCacheSize: 0 },
  // The package's folder may be read-only, and Next would cache the icon there.
  experimental: { isrFlushToDisk: false },
  // Or Next looks for a lockfile in the folders above, and takes an application around Chasqui for part of it.
  outputFileTracingRoot: import.meta.dirname,
  // `npm test` runs tsc over the product's code, though not over tests or e2e.
  typescript: { ignoreBuildErrors: true },
};

export default config;
