/** The web server sets it on each request that it hands to the pages, which cannot read the settings. */
export const COOKIE_PREFIX_HEADER = "x-chasqui-cookie-prefix";
