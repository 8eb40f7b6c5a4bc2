const BASE_32 = "0123456789abcdefghjkmnpqrstvwxyz";
const TIME_DIGITS = 10;

/** When an id was made, in epoch milliseconds. typeid-js would decode all of it, which is too slow for every delivery. */
export function timeInId(id: string): number {
  const start = id.indexOf("_") + 1;
  let time = 0;
  for (let at = start; at < start + TIME_DIGITS; at += 1) time = time * 32 + BASE_32.indexOf(id.charAt(at));
  return time;
}
