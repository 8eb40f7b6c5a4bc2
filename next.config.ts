import type { NextConfig } from "next";

// The security headers depend on the portal's settings, so the web server sets them: lib/cli/web/security-headers.ts.
const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  images: { unoptimized: true },
  // `npm test` runs tsc over the whole project.
  typescript: { ignoreBuildErrors: true },
};

export default config;
