export const MINUTE = 60;
export const HOUR = 3600;
/** The endpoint id of the rows that count everyone's requests. */
export const EVERYONE = "";
