/** Has the browser save what is at an address. It writes to disk as it receives. */
export function downloadAddress(fileName: string, href: string): void {
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}

export function downloadText(fileName: string, text: string | Blob): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  downloadAddress(fileName, href);
  URL.revokeObjectURL(href);
}
